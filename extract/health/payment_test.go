package health

import "testing"

func TestACodeThatConfirmsAPaymentIsNoWall(t *testing.T) {
	const code = `<label>Code <input autocomplete=one-time-code></label>`
	expect(t, OK, map[string]sample{
		"card form": {markup: `<h1>Your details</h1><input autocomplete="billing cc-number">` + code + `<button>Go</button>`},
		"button":    {markup: `<h1>Check your phone</h1>` + code + `<button>Pay £20</button>`},
		"heading":   {markup: `<h1>Confirm your payment</h1><p>Enter the verification code that we sent.</p>` + code},
		"both":      {markup: `<title>Checkout</title><h1>Enter verification code</h1>` + code},
		"German":    {markup: `<h1>Zahlung bestätigen</h1><input name=otp>`},
	})
	expect(t, LoginWall, map[string]sample{
		"a payment firm's sign-in": {markup: `<title>Weir Pay</title>` + code + `<button>Sign in</button>`},
		"its address":              {markup: `<title>Weir Pay</title>` + code, at: "https://pay.example/login/2fa"},
	})
}
