// How a selector, a place or a script's locator finds elements: steps that each narrow what the one before found.
import { isDisplayed } from '../element/basics.js';
import { closest, descendants, elementById, idOf, referenced } from '../element/dom.js';
import { FACTS } from './facts.js';
import { describe } from './find.js';
import { forgetLabels, labelsOf, nameOf } from '../element/names.js';
import { CELL_ROLES } from '../element/roles.js';
import { byText, deepText, fitsName, patternTest, roleTest, selectAll, selectorProblem } from './selector.js';
import { renderedText } from '../read/text.js';
import { isRendered, isVisible } from '../element/visibility.js';

/**
 * Mirrors locate.followed.
 * @param {ChainStep[]} steps
 * @param {number} rootId 0 for the whole document
 * @param {{fact?: string, attribute?: string, most?: number, showing?: number}} reading
 * @param {number} mostDescribed
 */
export function followChain(steps, rootId, { fact = '', attribute = '', most = 0, showing = 0 }, mostDescribed) {
  const root = rootId ? elementById(rootId) : document;
  forgetLabels();
  let matches;
  try {
    matches = root ? followSteps(steps, root) : [];
  } catch (error) {
    return { invalid: selectorProblem(error) };
  }
  if (showing) matches = shownOrElseHidden(matches, showing);
  const read = FACTS.get(fact);
  return {
    ids: matches.map(idOf),
    first: matches.slice(0, mostDescribed).map(describe),
    facts: read ? matches.slice(0, most).map((el) => read(el, attribute)) : [],
  };
}

/**
 * @param {Element[]} matches
 * @param {number} most
 */
function shownOrElseHidden(matches, most) {
  const shown = matches.values().filter(isVisible).take(most).toArray();
  return shown.length ? shown : matches.slice(0, most);
}

/**
 * @param {ChainStep[]} steps
 * @param {ParentNode} root
 * @returns {Element[]}
 */
export function followSteps(steps, root) {
  return steps.reduce((found, step) => takeStep(step, found, root), [root]).filter((node) => node instanceof Element);
}

/**
 * @param {ChainStep} step
 * @param {ParentNode[]} found
 * @param {ParentNode} root
 * @returns {ParentNode[]}
 */
function takeStep(step, found, root) {
  /** @param {(scope: ParentNode) => Element[]} search */
  const within = (search) => (found.length === 1 ? search(found[0]) : inTreeOrder(found.flatMap(search)));
  /** @param {(el: Element) => boolean} test */
  const below = (test) => within((scope) => [...descendants(scope)].filter(test));
  const fits = 'pattern' in step ? patternTest(step.pattern) : () => false;
  switch (step.kind) {
    case 'selector': return within((scope) => selectAll(step.selector, scope));
    case 'role': return below(stepRoleTest(step));
    case 'text': return within((scope) => byText(fits, scope));
    case 'label': return below((el) => labelTexts(el).some(fits));
    case 'attribute': return below((el) => el.hasAttribute(step.name) && fits(el.getAttribute(step.name) ?? ''));
    case 'inside': return within((scope) => followSteps(step.steps, scope));
    case 'hasText': case 'hasNotText': return found.filter((el) => fits(deepText(el)) === (step.kind === 'hasText'));
    case 'has': case 'hasNot': return found.filter((el) => followSteps(step.steps, el).length > 0 === (step.kind === 'has'));
    case 'and': return [...new Set(found).intersection(new Set(followSteps(step.steps, root)))];
    case 'or': return inTreeOrder([...found, ...followSteps(step.steps, root)]);
    case 'visible': return found.filter((el) => isVisible(el) === step.visible);
    case 'nth': return found.slice(step.index, step.index + 1 || undefined);
    default: throw new SyntaxError('it has an unknown step');
  }
}

/** @param {ParentNode[]} nodes */
function inTreeOrder(nodes) {
  const wanted = new Set(nodes);
  return wanted.size < 2 ? [...wanted] : [...descendants(document)].filter((el) => wanted.has(el));
}

/** @param {Element} el */
function labelTexts(el) {
  const named = referenced(el, 'aria-labelledby').map(deepText);
  if (named.length) return [...named, named.join(' ')];
  const own = el.getAttribute('aria-label');
  // A label around a select would otherwise hold the text of every option.
  return own ? [own] : labelsOf(el).map((label) => deepText(label).replace(label.contains(el) ? deepText(el) : '', ''));
}

/**
 * @param {Extract<ChainStep, {kind: 'role'}>} step
 * @returns {(el: Element) => boolean}
 */
function stepRoleTest({ role, name, includeHidden, states = {} }) {
  const fits = name && patternTest(name);
  return roleTest(role, Object.entries(states), (el, known) => {
    const exposed = () => (isDisplayed(el) || isRendered(el)) && !closest(el, (up) => up.ariaHidden === 'true');
    // The outline leaves rows and cells unnamed, since it shows their content.
    const fullName = () => nameOf(el, known) || (known === 'row' || CELL_ROLES.has(known) ? renderedText(el) : '');
    return (includeHidden || exposed()) && (!fits || fitsName(fits, fullName()));
  });
}
