/**
 * @typedef {{name: string, description: string, inputSchema: object, execute: (input: object) => unknown}} Tool
 * @typedef {{name: string, description?: string, tools: Tool[]}} Group
 */

/**
 * The page's tools: those that it offers by the `devtoolstooldiscovery` event, and its WebMCP tools.
 * @param {() => Record<string, unknown>} windowListeners The console's `getEventListeners(window)`.
 * @param {string | null} wanted If the last discovery found a tool of this name, the page is not asked again.
 */
async function discover(windowListeners, wanted) {
  const EVENT = 'devtoolstooldiscovery';
  const page = /** @type {any} */ (window);

  /** @param {any} group @returns {string | undefined} */
  function faultOf(group) {
    if (typeof group?.name !== 'string' || !Array.isArray(group.tools)) return 'it needs a name and a list of tools';
    if (group.description && typeof group.description !== 'string') return 'its description is not a string';
    for (const [index, tool] of group.tools.entries()) {
      const types = { name: 'string', description: 'string', inputSchema: 'object', execute: 'function' };
      const wrong = Object.entries(types).find(([key, type]) => typeof tool?.[key] !== type || tool[key] === null);
      if (wrong) return `the ${wrong[0]} of tool ${index} is not of type ${wrong[1]}`;
    }
    return undefined;
  }

  /** As text, because a schema may nest deeper than the protocol carries. @param {Omit<Tool, 'execute'>} tool */
  function describe({ name, description, inputSchema }) {
    try {
      return { name, description, schema: typeof inputSchema === 'string' ? inputSchema : JSON.stringify(inputSchema) };
    } catch {
      return { name, description, schema: '' };
    }
  }

  /** @type {{name: string, fault: string}[]} */
  const dropped = [];
  /** @returns {Group[]} */
  const known = () => page.__dtmcp?.toolGroups ?? [];
  /** @param {string | null} name */
  const toolNamed = (name) =>
    known()
      .flatMap(({ tools }) => tools)
      .find((tool) => tool.name === name);

  async function askPage() {
    /** @type {Group[]} */
    const groups = [];
    /** @param {any} group */
    const respondWith = (group) => {
      const fault = faultOf(group);
      if (fault) dropped.push({ name: typeof group?.name === 'string' ? group.name : '', fault });
      else groups.push(group);
    };
    window.dispatchEvent(Object.assign(new CustomEvent(EVENT), { respondWith }));
    if (groups.length + dropped.length === 0) await new Promise((resolve) => setTimeout(resolve));
    Object.assign((page.__dtmcp ??= {}), {
      toolGroups: groups,
      /** @param {string} name @param {object} input */
      async executeTool(name, input) {
        const tool = toolNamed(name);
        if (!tool) throw new Error(`Tool ${name} not found`);
        return tool.execute(input);
      },
    });
  }

  let listening = true;
  try {
    listening = EVENT in windowListeners();
  } catch {
    // The page has a global of that name, which hides the console's.
  }
  if (listening && !toolNamed(wanted)) await askPage();
  const groups = (listening ? known() : []).map(({ name, description, tools }) => {
    return { name, description: description || '', tools: tools.map(describe) };
  });

  /** @type {(Tool & {window?: Window})[]} */
  const registered = await Promise.resolve(page.document.modelContext?.getTools?.() ?? []).catch(() => []);
  const webmcp = registered.filter((tool) => (tool.window ?? window) === window);
  return { groups, dropped, webmcp: webmcp.map((tool) => describe({ ...tool, inputSchema: tool.inputSchema ?? {} })) };
}
