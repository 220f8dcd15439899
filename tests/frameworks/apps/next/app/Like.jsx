'use client';
import { useEffect, useState } from 'react';

export function Like({ start }) {
  const [likes, setLikes] = useState(start);
  useEffect(() => {
    window.hydrated = true;
  }, []);
  return <button id="like" onClick={() => setLikes(likes + 1)}>{likes} likes</button>;
}
