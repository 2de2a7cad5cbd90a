// Draws by describing elements and patching the page to match, so focus and typing outlive an update.
// A string is always text, never markup.

const SVG = "http://www.w3.org/2000/svg";
const drawn = new WeakMap();

/**
 * Describes an element: h("button.primary", { onclick }, "Call"). The props are optional.
 * `key` keeps an element's identity, `class` maps names to conditions, `style` sets properties,
 * and `unmanaged` leaves the children to other code.
 */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const [first] = children;
  const props = first?.constructor === Object && !first.tag ? children.shift() : {};
  classes.push(...Object.keys(props.class ?? {}).filter((name) => props.class[name]));
  return { tag: tag || "div", props: { ...props, class: classes.join(" ") || undefined }, children };
}

/** Makes the children of `parent` match `children`, in which false, null, undefined and "" are gaps. */
export function patch(parent, children) {
  const wanted = new Map(keyed(children, ""));
  const kept = new Map();
  for (const node of [...parent.childNodes]) {
    const key = drawn.get(node)?.key;
    if (wanted.has(key)) kept.set(key, node);
    else node.remove();
  }
  let next = parent.firstChild;
  for (const [key, child] of wanted) {
    const node = kept.get(key) ?? create(child, parent);
    const before = drawn.get(node)?.child;
    if (before !== child) refresh(node, child, before);
    drawn.set(node, { key, child });
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

function keyed(child, place) {
  if (Array.isArray(child)) return child.flatMap((each, index) => keyed(each, `${place}.${index}`));
  if (!child && child !== 0) return [];
  return [[`${child.tag} ${child.props?.key ?? place}`, child]];
}

function create({ tag }, parent) {
  if (!tag) return document.createTextNode("");
  const isSvg = tag === "svg" || parent.namespaceURI === SVG;
  return isSvg ? document.createElementNS(SVG, tag) : document.createElement(tag);
}

function refresh(node, child, before) {
  if (!child.tag) {
    node.data = child;
    return;
  }
  const [old, props] = [before?.props ?? {}, child.props];
  for (const name of Object.keys({ ...old, ...props })) {
    if (props[name] !== old[name]) set(node, name, props[name]);
  }
  if (!props.unmanaged) patch(node, child.children);
  // The value is set last, since it depends on its element's options and bounds.
  if (props.value !== old.value && node.value !== String(props.value)) node.value = props.value ?? "";
  if ("checked" in props) node.checked = props.checked;
}

function set(node, name, value) {
  if (["key", "unmanaged", "value", "checked"].includes(name)) return;
  if (name.startsWith("on")) node[name] = value;
  else if (name === "style") Object.entries(value ?? {}).forEach((pair) => node.style.setProperty(...pair));
  else if (value === undefined || (value === false && !name.startsWith("aria-"))) node.removeAttribute(name);
  else node.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
}
