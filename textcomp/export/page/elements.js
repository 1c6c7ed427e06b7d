// Adds an element to a parent.
function append(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

const counted = (number) => number.toLocaleString("en");
