/** The fields of this document that a secret was typed into. Set by typed.js. */
declare var typedSecrets: Set<Element> | undefined;

/** Adds typed.js's listeners, which document.open() removes. */
declare var watchTyping: (() => void) | undefined;

/** The binding that tells Go of a cdpx.SecretEdit, as JSON. */
declare function skiffTyped(edit: string): void;

/** The modules, once skiff has read the document. */
declare var skiff: { focusedElement(): Element | null; isSecret(el: Element): boolean } | undefined;
