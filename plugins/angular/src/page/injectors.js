/** @import { Injector, Kit } from './types' */

/**
 * For a host: what is injected there, and the injectors that are asked. For the window: the tree of all injectors.
 * @this {Element | Window}
 * @param {Kit} kit
 */
function injectors(kit) {
  const { ng, nameOf, isEverywhere, nearestBelow } = kit;
  /** An element's injector is a new object each time, so the element stands for it. @param {Injector} injector */
  function identityOf(injector) {
    const { type, source } = ng.ɵgetInjectorMetadata(injector) ?? {};
    return type === 'element' ? source : injector;
  }

  /** @param {Injector} injector */
  function titleOf(injector) {
    const { type, source } = ng.ɵgetInjectorMetadata(injector) ?? {};
    if (type === 'element') return `<${source.localName ?? 'ng-container'}>`;
    const scopes = Reflect.get(injector, 'scopes');
    return ['root', 'platform'].find((scope) => scopes?.has(scope)) ?? String(source ?? 'an environment injector');
  }

  /** @param {any} provider */
  function recipeOf(provider) {
    if (typeof provider === 'function') return '';
    if (provider.multi) return 'multi';
    if (provider.useClass) return `class ${nameOf(provider.useClass)}`;
    if (provider.useExisting) return `alias of ${nameOf(provider.useExisting)}`;
    return 'useValue' in provider ? 'value' : provider.useFactory ? 'factory' : '';
  }

  /** The latest first: an app's own follow Angular's, and of two for one token the later wins. @param {Injector} injector */
  function providersOf(injector) {
    const latest = new Map(ng.ɵgetInjectorProviders(injector).map(({ token, provider }) => [token, provider]));
    const declared = [...latest].filter(([token]) => !isEverywhere(token)).reverse();
    /** Those with a recipe, then classes, then tokens that fell back on their default. @param {unknown[]} entry */
    const rankOf = ([token, provider]) => (typeof provider !== 'function' ? 0 : typeof token === 'function' ? 1 : 2);
    declared.sort((one, other) => rankOf(one) - rankOf(other));
    return declared.map(([token, provider]) => ({ label: nameOf(token), recipe: recipeOf(provider) }));
  }

  /** The injectors that an element asks and that can provide something, nearest first. @param {Element} element */
  function pathOf(element) {
    return ng.ɵgetInjectorResolutionPath(ng.getInjector(element)).filter((injector) => {
      const type = ng.ɵgetInjectorMetadata(injector)?.type;
      return type === 'environment' || (type === 'element' && providersOf(injector).length > 0);
    });
  }

  /** @type {{depth: number, label: string, from?: string, remarks: string[]}[]} */
  const injections = [];
  const traced = new Set();
  /** @param {Injector} injector @param {unknown} consumer @param {number} depth */
  function trace(injector, consumer, depth) {
    for (const { token, value, flags, providedIn } of ng.ɵgetDependenciesFromInjectable(injector, consumer)
      .dependencies) {
      const remarks = Object.keys(flags).filter((flag) => flags[flag]);
      const type = value?.constructor;
      if (value === null && !providedIn) remarks.push('not provided');
      else if (type?.ɵfac && type !== token) remarks.push(`is ${nameOf(type)}`);
      injections.push({ depth, label: nameOf(token), from: providedIn && titleOf(providedIn), remarks });
      if (providedIn && type?.ɵprov && !traced.has(value)) {
        traced.add(value);
        trace(providedIn, token, depth + 1);
      }
    }
  }

  if (this instanceof Element) {
    for (const instance of [ng.getComponent(this) ?? [], ng.getDirectives(this)].flat()) {
      const heading = { depth: 0, label: `${nameOf(instance.constructor)} injects`, remarks: [] };
      injections.push(heading);
      trace(ng.getInjector(this), instance.constructor, 1);
      if (injections.at(-1) === heading) heading.label += ' nothing';
    }
    const asked = pathOf(this).map((each) => ({
      depth: 0,
      name: titleOf(each),
      count: 1,
      providers: providersOf(each),
    }));
    return { injections, injectors: asked };
  }

  /** @typedef {{name: string, providers: object[], members: Set<unknown>, below: Map<string, Branch>}} Branch */
  /** @type {Branch['below']} */
  const top = new Map();
  /** @param {Element} parent */
  function visit(parent) {
    for (const element of nearestBelow(parent, (each) => '__ngContext__' in each)) {
      if (ng.getComponent(element) || ng.getDirectives(element).length > 0) graft(pathOf(element).reverse());
      visit(element);
    }
  }

  /** Siblings with the same name and providers share a branch. @param {Injector[]} path */
  function graft(path) {
    let level = top;
    for (const injector of path) {
      const identity = identityOf(injector);
      let branch = [...level.values()].find(({ members }) => members.has(identity));
      if (!branch) {
        const facts = { name: titleOf(injector), providers: providersOf(injector) };
        const key = JSON.stringify(facts);
        branch = level.get(key) ?? { ...facts, members: new Set(), below: new Map() };
        level.set(key, branch);
        branch.members.add(identity);
      }
      level = branch.below;
    }
  }

  /** @param {Branch['below']} level @param {number} depth @returns {object[]} */
  const flatten = (level, depth) =>
    [...level.values()].flatMap(({ name, providers, members, below }) => [
      { depth, name, count: members.size, providers },
      ...flatten(below, depth + 1),
    ]);
  visit(document.documentElement);
  return { injections, injectors: flatten(top, 0) };
}
