// Creates elements and patches the DOM in place. Strings become text nodes, never markup.
"use strict";

const getElement = (id) => document.getElementById(id);

/**
 * Creates an element from a `selector` of the form `tag.class.class`. Attributes and children that
 * are null, undefined or false are omitted.
 */
function createElement(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = ["svg", "path"].includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  for (const [attribute, value] of Object.entries(attributes)) {
    if (attribute === "onclick") {
      element.onclick = value;
    } else if (isPresent(value)) {
      element.setAttribute(attribute, value);
    }
  }
  element.append(...children.flat(Infinity).filter(isPresent));
  return element;
}

const isPresent = (value) => value !== null && value !== undefined && value !== false;

/**
 * Replaces the content of `container`, reusing each existing node that matches a new one (by
 * `data-id`, else by index), so that focus and text selection survive a refresh. If the focused
 * node is removed, the element named by `data-focus-fallback` gets the focus.
 */
function setContent(container, ...content) {
  const hadFocus = container.contains(document.activeElement);
  patchChildren(container, createElement("div", {}, content));
  if (hadFocus && !container.contains(document.activeElement)) {
    getElement(container.dataset.focusFallback)?.focus({ preventScroll: true });
  }
}

function patchChildren(parent, newParent) {
  const unmatchedNodes = indexChildrenById(parent);
  const children = [...indexChildrenById(newParent)].map(([id, newNode]) => {
    const existingNode = unmatchedNodes.get(id);
    unmatchedNodes.delete(id);
    return existingNode ? patchNode(existingNode, newNode) : newNode;
  });
  unmatchedNodes.forEach((node) => node.remove());

  // Moving a node clears its focus and selection, so activeNode stays and its siblings move.
  const selection = getSelection();
  const activeNode = selection.isCollapsed ? document.activeElement : selection.anchorNode;
  let nextNode = parent.firstChild;
  for (const node of children) {
    if (node === nextNode || node.contains(activeNode)) {
      nextNode = node.nextSibling;
    } else {
      parent.insertBefore(node, nextNode);
    }
  }
}

function indexChildrenById(parent) {
  let index = 0;
  return new Map(
    [...parent.childNodes].map((node) => [`${node.nodeName} ${node.dataset?.id ?? index++}`, node]),
  );
}

function patchNode(node, newNode) {
  if (node instanceof Text) {
    if (node.data !== newNode.data) node.data = newNode.data;
    return node;
  }
  for (const name of new Set([...node.getAttributeNames(), ...newNode.getAttributeNames()])) {
    if (!newNode.hasAttribute(name)) {
      node.removeAttribute(name);
    } else if (node.getAttribute(name) !== newNode.getAttribute(name)) {
      node.setAttribute(name, newNode.getAttribute(name));
    }
  }
  node.onclick = newNode.onclick;
  patchChildren(node, newNode);
  return node;
}

/**
 * Returns a function that sets the `min-height` of `element` to its maximum content height in the
 * last `windowMillis`, which prevents layout shift when rows are added and removed. User input
 * resets the window.
 */
function createHeightStabilizer(element, windowMillis) {
  let samples = [];
  const clearSamples = () => (samples = []);
  ["click", "input", "resize"].forEach((event) => addEventListener(event, clearSamples, true));
  return () => {
    const nowMillis = Date.now();
    const { top } = element.getBoundingClientRect();
    const bottom = element.lastElementChild?.getBoundingClientRect().bottom ?? top;
    samples = [
      ...samples.filter(({ timeMillis }) => nowMillis - timeMillis < windowMillis),
      { timeMillis: nowMillis, height: bottom - top },
    ];
    element.style.minHeight = `${Math.max(...samples.map(({ height }) => height))}px`;
  };
}
