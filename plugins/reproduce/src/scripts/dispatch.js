/**
 * Dispatches an event of the class that its type implies.
 * @this {Element}
 * @param {string} type
 * @param {object | null} init
 */
function dispatch(type, init) {
  /** @type {[RegExp, new (type: string, init: object) => Event][]} */
  const classes = [
    [/^(mouse|contextmenu)|click$/, MouseEvent],
    [/^key/, KeyboardEvent],
    [/pointer/, PointerEvent],
    [/^(focus|blur)/, FocusEvent],
    [/^(drag|drop)/, DragEvent],
    [/^wheel$/, WheelEvent],
  ];
  const Class = classes.find(([pattern]) => pattern.test(type))?.[1] ?? Event;
  this.dispatchEvent(new Class(type, { bubbles: true, cancelable: true, composed: true, ...init }));
}
