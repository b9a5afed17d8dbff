package script

import (
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
)

func TestLocalesAreTheBrowsers(t *testing.T) {
	r := start(t)
	for code, want := range map[string]string{
		`new Date(2031, 2, 9, 12).toLocaleDateString('en-GB')`:                                  "09/03/2031",
		`new Date(2031, 2, 9, 12).toLocaleDateString('en-US', {dateStyle: 'long'})`:             "March 9, 2031",
		`new Date(0).toLocaleTimeString('de-DE', {timeZone: 'Asia/Tokyo'})`:                     "09:00:00",
		`new Date(NaN).toLocaleString()`:                                                        "Invalid Date",
		`(1234.5).toLocaleString('de-DE')`:                                                      "1.234,5",
		`(1234.5).toLocaleString('en-US', {style: 'currency', currency: 'USD'})`:                "$1,234.50",
		`[12345678901234567890n, null, 1000].toLocaleString('de')`:                              "12.345.678.901.234.567.890,,1.000",
		`['a10', 'a9'].sort((a, b) => a.localeCompare(b, undefined, {numeric: true})).join('')`: "a9a10",
		`['ä', 'z'].sort((a, b) => a.localeCompare(b, 'sv')).join('')`:                          "zä",
		`['z', 'B', 'ä', '_', 'b', '1'].sort((a, b) => a.localeCompare(b)).join('')`:            "_1äbBz",
		`'i'.toLocaleUpperCase('tr')`:                                                           "İ",
	} {
		r.gives(code, want)
	}
	r.fails(`(1).toLocaleString('en_GB')`, fault.InvalidArgument, "line 1", "RangeError", "en-GB")
	r.fails(`new Intl.NumberFormat()`, fault.InvalidArgument, "toLocaleString")
}
