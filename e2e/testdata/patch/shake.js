// Makes seeded changes of every kind to the page, a few at each press of F8. F2 has skiff read it afresh.
let seed = Number(new URLSearchParams(location.search).get('seed')) || 1;
const below = (n) => (seed = (seed * 48271) % 2147483647) % n;
const oneOf = (list) => list[below(list.length)];

const CLASSES = `gone shy hush mute veiled faint flat loud shout struck wrong hand point inline block break new flag code raised
  float box row tools deep check`.split(/\s+/);
const ATTRIBUTES = [['hidden', ''], ['inert', ''], ['open', ''], ['role', 'button'], ['role', 'alert'], ['role', 'menu'], ['slot', 's'],
  ['aria-label', 'Label'], ['aria-labelledby', 'note'], ['aria-hidden', 'true'], ['aria-disabled', 'true'], ['tabindex', '0'],
  ['title', 'Tip'], ['for', 'keep'], ['disabled', ''], ['contenteditable', '']];
const MARKUP = ['<p>Added</p>', '<p></p>', '<li>Item <b>x</b></li>', '<a href="/3">Link</a>', '<button>Do</button>', '<h2>Head</h2>', '7', ' ',
  '<div class="row"><p>Row</p> <div class="tools"><button>Edit</button></div></div>', '<tr><td>Row<td>9', '<td>Cell', '<sup>2</sup>',
  '<label for="keep">Hold</label>', '<div class="code">x = 1</div>', '<input type="checkbox" checked>', '<math><mi>y</mi></math>'];

const main = document.querySelector('main') ?? document.body;
const within = (root) => [...root.querySelectorAll('*')].flatMap((el) => [el, ...(el.shadowRoot ? within(el.shadowRoot) : [])]);
const isSmall = (el) => el.querySelectorAll('*').length < 6;
const CHANGES = {
  class: (el) => el.classList.toggle(oneOf(CLASSES)),
  unclass: (el) => el.removeAttribute('class'),
  attribute(el) {
    const [name, value] = oneOf(ATTRIBUTES);
    if (el.hasAttribute(name)) el.removeAttribute(name);
    else el.setAttribute(name, value);
  },
  add: (el) => el.insertAdjacentHTML(oneOf(['afterbegin', 'beforeend']), oneOf(MARKUP)),
  remove: (el) => isSmall(el) && el.remove(),
  move(el) {
    const to = oneOf(within(main));
    if (!el.contains(to) && !el.shadowRoot) to.before(el);
  },
  text(el) {
    const text = [...el.childNodes].find((node) => node instanceof Text);
    if (text) text.data = oneOf(['', '12', `Text ${below(9)}`]);
  },
  empty: (el) => isSmall(el) && el.replaceChildren(),
  listen: (el) => { el.onclick = el.onclick ? null : () => {}; },
  tick: () => main.querySelectorAll('[type=checkbox]').forEach((box) => { box.checked = below(2) === 0; }),
};

function shake() {
  window.shaken = Array.from({ length: 1 + below(3) }, () => {
    const [name, el] = [oneOf(Object.keys(CHANGES)), oneOf(within(main))];
    CHANGES[name](el);
    return `${name} ${el.cloneNode().outerHTML}`;
  });
}

addEventListener('keydown', ({ key }) => {
  if (key === 'F8') shake();
  if (key === 'F2') document.querySelector('style').toggleAttribute('data-afresh');
});
