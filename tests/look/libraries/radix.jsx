import * as R from '@radix-ui/themes';
import '@radix-ui/themes/styles.css';
import { createRoot } from 'react-dom/client';

const icon = (
  <svg width="15" height="15">
    <circle cx="7" cy="7" r="5" />
  </svg>
);
const towns = ['Lima', 'Oslo', '東京'];

const controls = (
  <>
    {['solid', 'soft', 'ghost'].map((variant) => (
      <R.Flex key={variant} gap="3">
        <R.Button variant={variant}>{icon} Save {variant}</R.Button>
        <R.Button variant={variant} disabled>Off <R.Badge>3</R.Badge></R.Button>
        <R.Button variant={variant} loading>Busy</R.Button>
        <R.IconButton variant={variant} aria-label="Find">{icon}</R.IconButton>
        <R.IconButton variant={variant}><R.AccessibleIcon label="Share">{icon}</R.AccessibleIcon></R.IconButton>
        <R.Button asChild><a href="#docs">Docs <R.Kbd>⌘ K</R.Kbd></a></R.Button>
      </R.Flex>
    ))}
    <form>
      <R.Text as="label"><R.Flex><R.Checkbox defaultChecked /> Agree to <R.Link href="#terms">the terms</R.Link></R.Flex></R.Text>
      <R.Text as="label"><R.Switch /> Sync <R.Strong>now</R.Strong></R.Text>
      <R.Text as="label"><R.Radio name="one" value="1" /> Plain radio</R.Text>
      <label htmlFor="mail">Email <span aria-hidden>*</span></label>
      <R.TextField.Root id="mail" type="email" placeholder="you@example.test" />
      <R.TextField.Root placeholder="Search…" type="search"><R.TextField.Slot>{icon}</R.TextField.Slot></R.TextField.Root>
      <R.TextField.Root type="number" title="Count" placeholder="0" />
      <R.TextArea placeholder="Reply" />
      <R.Slider defaultValue={[20, 60]} />
      <R.Slider defaultValue={[5]} aria-label="Volume" />
    </form>
    <R.CheckboxGroup.Root>{towns.map((town) => <R.CheckboxGroup.Item key={town} value={town}>{town}</R.CheckboxGroup.Item>)}</R.CheckboxGroup.Root>
    <R.RadioGroup.Root>{towns.map((town) => <R.RadioGroup.Item key={town} value={town}>{town}</R.RadioGroup.Item>)}</R.RadioGroup.Root>
    <R.CheckboxCards.Root>{towns.map((town) => <R.CheckboxCards.Item key={town} value={town}><R.Flex direction="column"><R.Text>{town}</R.Text><R.Text>2 nights</R.Text></R.Flex></R.CheckboxCards.Item>)}</R.CheckboxCards.Root>
    <R.RadioCards.Root>{towns.map((town) => <R.RadioCards.Item key={town} value={town}><R.Text>{town}</R.Text><R.Text>$40</R.Text></R.RadioCards.Item>)}</R.RadioCards.Root>
    <R.SegmentedControl.Root defaultValue="Lima">{towns.map((town) => <R.SegmentedControl.Item key={town} value={town}>{town}</R.SegmentedControl.Item>)}</R.SegmentedControl.Root>
    <R.Tabs.Root defaultValue="Lima">
      <R.Tabs.List>{towns.map((town) => <R.Tabs.Trigger key={town} value={town}>{town}</R.Tabs.Trigger>)}</R.Tabs.List>
      {towns.map((town) => <R.Tabs.Content key={town} value={town}><R.Button>Book {town}</R.Button></R.Tabs.Content>)}
    </R.Tabs.Root>
    <R.TabNav.Root>{towns.map((town) => <R.TabNav.Link key={town} href={`#${town}`}>{town}</R.TabNav.Link>)}</R.TabNav.Root>
    <R.Card asChild><a href="#ana"><R.Avatar fallback="A" /><R.Heading>Ana</R.Heading><R.Text as="p">Engineer, <R.Em>remote</R.Em></R.Text></a></R.Card>
    <R.Table.Root>
      <R.Table.Body>{towns.map((town) => <R.Table.Row key={town}><R.Table.RowHeaderCell>{town}</R.Table.RowHeaderCell><R.Table.Cell><R.Button>Edit<R.VisuallyHidden>{town}</R.VisuallyHidden></R.Button></R.Table.Cell></R.Table.Row>)}</R.Table.Body>
    </R.Table.Root>
    <R.Skeleton><R.Button>Loading</R.Button></R.Skeleton>
    <R.Tooltip content="Add"><R.IconButton>{icon}</R.IconButton></R.Tooltip>
    {select(false)}
  </>
);

function select(open) {
  return (
    <R.Select.Root defaultValue="Oslo" open={open}>
      <R.Select.Trigger aria-label="Town" />
      <R.Select.Content>{towns.map((town) => <R.Select.Item key={town} value={town}>{town}</R.Select.Item>)}</R.Select.Content>
    </R.Select.Root>
  );
}

const overlays = {
  '?select': select(true),
  '?menu': (
    <R.DropdownMenu.Root open>
      <R.DropdownMenu.Trigger><R.Button>Options</R.Button></R.DropdownMenu.Trigger>
      <R.DropdownMenu.Content>
        <R.DropdownMenu.Item shortcut="⌘ E">Edit</R.DropdownMenu.Item>
        <R.DropdownMenu.CheckboxItem checked>Wrap</R.DropdownMenu.CheckboxItem>
        <R.DropdownMenu.RadioGroup value="Lima">{towns.map((town) => <R.DropdownMenu.RadioItem key={town} value={town}>{town}</R.DropdownMenu.RadioItem>)}</R.DropdownMenu.RadioGroup>
        <R.DropdownMenu.Sub><R.DropdownMenu.SubTrigger>More</R.DropdownMenu.SubTrigger></R.DropdownMenu.Sub>
      </R.DropdownMenu.Content>
    </R.DropdownMenu.Root>
  ),
  '?dialog': (
    <R.Dialog.Root open>
      <R.Dialog.Content>
        <R.Dialog.Title>Edit profile</R.Dialog.Title>
        <label><R.Text as="div">Name</R.Text><R.TextField.Root defaultValue="Ana" /></label>
        <R.Dialog.Close><R.Button>Cancel</R.Button></R.Dialog.Close>
      </R.Dialog.Content>
    </R.Dialog.Root>
  ),
};

createRoot(document.querySelector('main')).render(<R.Theme>{controls}{overlays[location.search]}</R.Theme>);
