package browser

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
	"github.com/chromedp/chromedp/device"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
)

// DesktopDevice names the screen that a tab starts with.
const DesktopDevice = "desktop"

// Device returns the screen of a phone or tablet, such as "iPhone 15" or
// "Pixel 5 landscape". Case, spaces and punctuation do not count.
func Device(name string) (cdpx.Screen, error) {
	const mostSuggestions = 4
	wanted := deviceKey(name)
	var names []string
	for known := device.Reset + 1; known <= device.MotoG4landscape; known++ {
		d := known.Device()
		if deviceKey(d.Name) == wanted {
			return cdpx.Screen{
				Width: int(d.Width), Height: int(d.Height), PixelRatio: d.Scale, Mobile: d.Mobile, Touch: d.Touch, UserAgent: d.UserAgent,
			}, nil
		}
		if !d.Landscape {
			names = append(names, d.Name)
		}
	}
	const longestName = 40
	wanted = wanted[:min(len(wanted), longestName)]
	slices.Reverse(names) // of equally near models, the newer first
	slices.SortStableFunc(names, func(a, b string) int {
		return cmp.Compare(levenshtein.ComputeDistance(wanted, deviceKey(a)), levenshtein.ComputeDistance(wanted, deviceKey(b)))
	})
	nearest := strings.Join(names[:mostSuggestions], ", ")
	return cdpx.Screen{}, fault.New(fault.InvalidArgument, "no device is called %.40q", name).
		Then("The nearest are %s; add \" landscape\" to turn one. Or pass %q, or a width and a height.", nearest, DesktopDevice)
}

func deviceKey(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}
