// Adds an element to a parent. Text is only ever set as text.
function append(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

const counted = (number) => number.toLocaleString("en");
