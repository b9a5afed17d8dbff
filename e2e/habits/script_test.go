package habits

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

const execute = "browser_execute"

func gives(t *testing.T, s *harness.Skiff, code, want string) *harness.Reply {
	t.Helper()
	reply := s.MustCall(execute, args{"code": code})
	if reply.Text != want {
		t.Errorf("%s\nwant %s\ngot  %s", code, want, reply)
	}
	return reply
}

func TestExpectAndRawInput(t *testing.T) {
	s, site := start(t)
	s.Goto(site.Page(`<title>Desk</title><p id="state" class="a b" style="color: red"> Open
		now</p><button onclick="setTimeout(() => { state.textContent = 'Booked'; disabled = true }, 1200)">Book</button>
		<input aria-label="Guest" onclick="report('clicked', 'yes')"><input type="checkbox" checked><ul><li>Attic<li>Cellar<li>Garden</ul>
		<div id="list" style="height: 50px; overflow: auto"><div style="height: 300px"></div><i>End</i></div>
		<div id="pad" style="height: 80px" onpointerdown="title = 'down'" onpointermove="if (event.buttons) title += '>'"
			onpointerup="title += 'up'"></div><div id="bin" style="height: 40px" onpointermove="title = event.buttons"></div>`))
	gives(t, s, `const [state, guest, items] = [page.locator('#state'), page.getByLabel('Guest'), page.getByRole('listitem')];
		await expect(state).toHaveText('Open now');
		await page.getByRole('button').click();
		await expect(state).not.toContainText('open', { ignoreCase: true });
		await expect(page.getByRole('button')).toBeDisabled({ timeout: 1 });
		await expect(state).toContainClass('b');
		await expect(state).toHaveCSS('color', 'rgb(255, 0, 0)');
		await expect(state).not.toHaveAttribute('title');
		await expect(items).toHaveText(['Attic', /^C/, 'Garden']);
		await expect(items).toContainText(['Att', 'Gard']);
		await expect(items).not.toHaveText(['Attic', 'Garden']);
		await expect(page.getByRole('checkbox')).toBeChecked();
		await expect(page.getByText('Nowhere')).toBeHidden();
		await expect(page).toHaveURL(/127/);
		await expect(guest).toBeEmpty();
		await guest.focus();
		await expect(guest).toBeFocused();
		await page.keyboard.type('Ines');
		await expect.poll(() => guest.inputValue()).toMatch(/nes$/);
		expect({ a: [1, new Set([2])], b: 3 }).toMatchObject({ a: [1, new Set([2])] });
		expect({ a: 1, b: 3 }).not.toEqual({ a: 1 });
		expect([{ a: 1, b: 'xy' }, 2]).toEqual(expect.arrayContaining([expect.objectContaining({ a: expect.any(Number) })]));
		expect({ b: 'xy' }).not.toEqual({ b: expect.stringMatching(/^y/) });

		await expect(page.getByText('End')).not.toBeInViewport();
		await page.locator('#list').hover();
		await page.mouse.wheel(0, 500);
		await expect(page.getByText('End')).toBeInViewport({ timeout: 1 });
		const { x, y } = await page.locator('#pad').boundingBox();
		await page.mouse.move(x + 5, y + 5);
		await page.mouse.down();
		await page.mouse.move(x + 65, y + 35, { steps: 3 });
		await page.locator('#bin').hover();
		await page.locator('#pad').hover();
		await page.mouse.up();
		return [await page.locator('#pad').getAttribute('title'), await page.locator('#bin').getAttribute('title')].join();`, "down>>>>up,1")
	site.ExpectNo(s, "clicked")

	for code, want := range map[string]string{
		"\nawait expect(page.locator('#state')).toHaveText('Book', {timeout: 1})": `line 2: expect(page.locator('#state')).toHaveText(`,
		"await expect(page.locator('#none')).not.toHaveText('a', {timeout: 1})":   "no element fits",
		"expect([1], 'rooms').toHaveLength(2)":                                    "rooms: expect(value).toHaveLength(2) did not hold; it saw [1]",
	} {
		s.MustFail(fault.Assertion, execute, args{"code": code}).Says(want)
	}
	for code, want := range map[string]string{
		"expect(page.locator('p')).toHaveTxt('a')": "the nearest is toHaveText", "context.route('a')": "each page",
		"expect.soft(1)": "try and catch", "page.locator('p').tap()": "locator.click()", "page.mouse.mov(1, 1)": "the nearest is mouse.move",
	} {
		s.MustFail(fault.Unsupported, execute, args{"code": code}).Says(want)
	}
}

func TestRoutesAndHeaders(t *testing.T) {
	s, site := start(t)
	site.Handle("/echo", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprint(w, strings.Join([]string{r.Header.Get("Authorization"), r.Header.Get("X-Trial"), string(body)}, "|"))
	})
	page := site.Page(`<input aria-label="Address"><p id="out"></p><button onclick="out.textContent = '';
		fetch(document.querySelector('input').value, {method: 'POST', body: 'sent', headers: {Authorization: 'Bearer k'}})
			.then((r) => r.text(), () => 'failed').then((text) => { out.textContent = text })">Ask</button>`)
	s.Goto(page)
	gives(t, s, `state.ask = async (address, tab = page) => {
			await tab.getByLabel('Address').fill(address);
			await tab.getByRole('button').click();
			await expect(tab.locator('#out')).not.toBeEmpty();
			console.log(await tab.locator('#out').textContent());
		};
		await page.route('**/echo', (route, request) => route.continue({ postData: request.postData() + '!' }));
		await page.route(/echo/, (route) => route.fallback({ headers: { ...route.request().headers(), 'X-Trial': 'red' } }));
		await page.route((url) => url.pathname === '/echo', (route) => route.abort(), { times: 1 });
		await page.route('**/rooms', (route) => route.fulfill({ json: [route.request().method()] }));
		for (const address of ['/echo', '/echo', page.url().replace('127.0.0.1', 'localhost') + '/rooms']) await state.ask(address);
		const other = await context.newPage();
		await other.goto(page.url());
		await state.ask('/echo', other);
		await other.close();`, "failed\nBearer k|red|sent!\n[\"POST\"]\nBearer k||sent")

	// Routes outlast their script, and a request that its handler fails on never reaches the server.
	gives(t, s, `await page.unrouteAll();
		await page.route('**/echo', (route) => { setTimeout(() => route.fulfill({ body: 'late ' + ++state.calls }), 50); });
		await page.route('**/acting', () => page.getByRole('button').click());
		state.calls = 0;`, "0")
	ask := func(address string) *harness.Reply {
		s.MustCall("browser_fill", args{"selector": "input", "text": address})
		return s.MustCall("browser_click", args{"selector": "button"})
	}
	ask("/echo")
	s.MustCall("browser_wait_for", args{"text": "late 1"})
	asked := ask("/acting").String() + s.MustCall("browser_wait_for", args{"text": "failed"}).String()
	asked += gives(t, s, `await state.ask('/echo'); await page.unrouteAll();`, "late 2").String()
	if !strings.Contains(asked, "can only answer its request") {
		t.Errorf("no reply told of the handler's failure: %s", asked)
	}
	gives(t, s, `await page.setExtraHTTPHeaders({ 'X-Trial': 'blue' })`, "")
	gives(t, s, `await state.ask('/echo')`, "Bearer k|blue|sent")
	s.MustFail(fault.InvalidArgument, execute, args{"code": `await page.setExtraHTTPHeaders({ A: 'b\r\nC: d' })`})

	s.MustFail(fault.Permission, execute, args{"code": fmt.Sprintf(`
		await page.route('**/a.js', (route) => route.fulfill({ body: 'report("ran", "yes")' }));
		await page.goto(%q);`, site.Page(`<script src="/a.js"></script>`))}).Says("--allow-evaluate")
	s.MustFail(fault.Permission, execute, args{"code": `await page.addInitScript('report("ran", "yes")')`}).Says("--allow-evaluate")
	s.Goto(page)
	site.ExpectNo(s, "ran")
}

func TestARouteNeverSendsAMaskForASecret(t *testing.T) {
	s, site := start(t)
	s.Goto(site.Page(`<input type="password"><button onclick="fetch('/report?sent=' + document.querySelector('input').value)">Go</button>`))
	s.MustCall("browser_fill", args{"selector": "input", "text": "correct-horse"})
	const sendTo = `await page.unrouteAll();
		await page.route(/sent=/, (route, request) => route.continue({ url: request.url() + %q }));
		await page.getByText('Go').click();`
	s.MustFail(fault.InvalidArgument, execute, args{"code": fmt.Sprintf(sendTo, "!")}).Says("mask").Omits("correct-horse")
	s.MustCall(execute, args{"code": fmt.Sprintf(sendTo, "")})
	site.Expect("sent", "correct-horse")

	// The page never reads this answer, and the click settles all the same.
	s.MustCall(execute, args{"code": `await page.route(/sent=/, (route) => route.fulfill({ json: {} }))`})
	s.MustCall("browser_click", args{"text": "Go"}).Omits("pending")
	s.MustCall(execute, args{"code": `await page.route('**', (route) => route.abort())`})
	s.MustFail(fault.Navigation, "browser_reload", nil).Says("page.unrouteAll")
}

func TestAnInitScriptRunsOnlyWhereCodeMay(t *testing.T) {
	t.Parallel()
	allowed, other := harness.NewSite(t), harness.NewSite(t)
	const page = `<script>report('season', String(window.season))</script>`
	first := allowed.Page(page)
	s := harness.Start(t, harness.Options{Args: []string{"--allow-evaluate", "--evaluate-origins", first}})
	gives(t, s, `await page.addInitScript((name) => { window.season = name; }, 'win"ter')`, "")
	s.MustFail(fault.InvalidArgument, execute, args{"code": `await page.addInitScript('})(); window.season = 1; (() => {')`})
	s.Goto(first)
	allowed.Expect("season", `win"ter`)
	s.Goto(other.Page(page))
	other.Expect("season", "undefined")
}

func TestAReadOnlyScriptChangesNothing(t *testing.T) {
	t.Parallel()
	s := harness.Start(t, harness.Options{Args: []string{"--read-only", "--allow-evaluate"}})
	for _, code := range []string{"route('a', () => {})", "setExtraHTTPHeaders({})", "addInitScript('1')", "mouse.move(1, 1)", "mouse.down()"} {
		s.MustFail(fault.Permission, execute, args{"code": "await page." + code}).Says("read-only")
	}
}
