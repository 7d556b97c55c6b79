// Takes from Chromium what Safari 16.4 lacks, as far as a script can. The versions are from MDN's compatibility tables.

const iterator = Object.getPrototypeOf(Object.getPrototypeOf([].values()));
const popoverTarget = "popoverTargetElement popoverTargetAction command commandForElement";
for (const [owner, names] of [
  [HTMLElement.prototype, "popover showPopover hidePopover togglePopover"],
  [HTMLButtonElement.prototype, popoverTarget],
  [HTMLInputElement.prototype, popoverTarget],
  [HTMLDialogElement.prototype, "requestClose"],
  [Element.prototype, "checkVisibility setHTMLUnsafe getHTML moveBefore"],
  [Document.prototype, "startViewTransition caretPositionFromPoint"],
  [CanvasRenderingContext2D.prototype, "reset filter"],
  [AbortSignal, "any"],
  [URL, "canParse parse"],
  [URLSearchParams.prototype, "size"],
  [Blob.prototype, "bytes"],
  [Response.prototype, "bytes"],
  [Object, "groupBy"],
  [Map, "groupBy"],
  [Map.prototype, "getOrInsert getOrInsertComputed"],
  [Math, "sumPrecise f16round"],
  [Promise, "withResolvers try"],
  [RegExp, "escape"],
  [Set.prototype, "union intersection difference symmetricDifference isSubsetOf isSupersetOf isDisjointFrom"],
  [ArrayBuffer.prototype, "transfer transferToFixedLength"],
  [Uint8Array, "fromBase64 fromHex"],
  [Uint8Array.prototype, "toBase64 toHex setFromBase64 setFromHex"],
  [iterator, "map filter take drop flatMap reduce toArray forEach some every find"],
  [window, "Iterator ToggleEvent requestIdleCallback scheduler navigation Float16Array Temporal"],
]) {
  for (const name of names.split(" ")) delete owner[name];
}

// Chromium's own popovers never open, their selector is an error, and their styles are undone.
addEventListener("beforetoggle", (event) => event.isTrusted && event.target.hasAttribute("popover") && event.preventDefault(), true);
const { querySelector, attachShadow } = Element.prototype;
Element.prototype.querySelector = function (selector) {
  if (/[^\\]:popover-open/.test(selector)) throw new SyntaxError(`${selector} is not a valid selector`);
  return querySelector.call(this, selector);
};
Element.prototype.attachShadow = function (options) {
  const root = attachShadow.call(this, options);
  root.addEventListener("beforetoggle", (event) => event.isTrusted && event.preventDefault(), true);
  return root;
};
addEventListener("DOMContentLoaded", () =>
  document.head.insertAdjacentHTML("afterbegin", "<style>@layer { [popover] { display: block; position: static } }</style>"),
);
