package script

import (
	"fmt"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestAnUnknownOptionStopsAnAction(t *testing.T) {
	r := start(t)
	page := harness.NewSite(t).Page(`<input type="checkbox"><p>0</p><script>onclick = () => document.querySelector('p').textContent++</script>`)
	r.gives(fmt.Sprintf(`await page.goto(%q); 'there'`, page), "there")
	r.fails(`await page.locator('input').click({buton: 'right'})`, fault.InvalidArgument, "line 1", "the nearest is button")
	r.fails(`await page.click('input', {count: 2})`, fault.InvalidArgument, "the nearest is clickCount")
	r.fails(`await page.mouse.click(5, 5, {buton: 'right'})`, fault.InvalidArgument, "the nearest is button")
	r.fails(`await page.hover('input', {modifiers: ['Shift']})`, fault.Unsupported, "modifiers")
	r.fails(`await page.goto('about:blank', {wait: 'load'})`, fault.InvalidArgument, "the nearest is waitUntil")
	r.gives(`page.textContent('p', {timout: 100})`, "0").Says("the nearest is timeout")
	r.gives(`await page.check('input', {force: true, timeout: 5000}); page.textContent('p')`, "1").Omits("warnings")
}
