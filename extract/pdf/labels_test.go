package pdf

import (
	"fmt"
	"strings"
	"testing"
)

func TestValuesStandBesideTheirLabels(t *testing.T) {
	var content strings.Builder
	for _, text := range []string{
		"60 700 Td (Name of the vessel)", "60 670 Td (Home port)", "60 640 Td (Extras)",
		"80 610 Td (Insured)", "200 610 Td (For hire)", "60 580 Td (Yes)", "130 580 Td (No)",
		"60 550 Td (First name)", "260 550 Td (Last name)", "60 490 Td (Gate code)", "60 460 Td (Signed)",
	} {
		fmt.Fprintf(&content, "BT /F 12 Tf %s Tj ET\n", text)
	}
	const tick = "/Widget/FT/Btn/AP<</N<</Yes 4 0 R>>>>"
	annotations := []string{
		"/Widget/FT/Tx/T(a)/V(Grey Petrel)/Rect[300 695 480 715]",
		"/Widget/FT/Ch/Ff 131072/T(b)/Opt[[(BGO)(Bergen)][(OSL)(Oslo)]]/V(OSL)/Rect[130 685 300 665]",
		"/Widget/FT/Ch/Ff 2097152/T(c)/Opt[(Power)(Water)(Crane)]/V[(Power)(Crane)]/Rect[130 635 300 655]",
		tick + "/T(d)/V/Yes/AS/Yes/Rect[60 608 72 620]",
		tick + "/T(e)/V/Off/AS/Off/Rect[180 608 192 620]",
		tick + "/T(f)/V/Off/AS/Off/Rect[86 578 98 590]",
		tick + "/T(g)/V/Yes/AS/Yes/Rect[150 578 162 590]",
		"/Widget/FT/Tx/T(h)/V(Ada)/Rect[60 525 250 545]",
		"/Widget/FT/Tx/T(i)/V(Example)/Rect[260 525 450 545]",
		"/Widget/FT/Tx/Ff 8192/T(j)/V(tern5520)/Rect[130 485 300 505]",
		"/Widget/FT/Tx/F 2/T(k)/V(unseen)/Rect[310 485 400 505]",
		"/FreeText/Contents(A. Example)/Rect[110 455 300 475]",
	}
	var references strings.Builder
	for i, annotation := range annotations {
		annotations[i] = "<</Type/Annot/P 3 0 R/Subtype" + annotation + ">>"
		fmt.Fprintf(&references, "%d 0 R ", i+5)
	}
	const want = `Name of the vessel [Grey Petrel]
Home port [Oslo]
Extras [Power, Crane]
[x] Insured [ ] For hire
Yes [ ] No [x]
First name [Ada] Last name [Example]
Gate code
Signed [A. Example]`
	for _, form := range []string{"/AcroForm<</Fields[" + references.String() + "]>>", ""} {
		document := extract(t, fileOf(append([]string{
			"<</Type/Catalog/Pages 2 0 R" + form + ">>",
			"<</Type/Pages/Count 1/Kids[3 0 R]>>",
			"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Annots[" + references.String() + "]" +
				"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
			fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", content.Len(), &content),
		}, annotations...)...))
		if document.Text != want {
			t.Errorf("with the form %q, got\n%s", form, document.Text)
		}
	}
}
