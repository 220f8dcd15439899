import { Like } from './Like.jsx';

async function Article({ title }) {
  return (
    <article>
      <h1>{title}</h1>
      <Like start={3} />
    </article>
  );
}

export default function Home() {
  return <Article title="Hello" />;
}
