package pdf

import "testing"

func TestWhatWasEnteredInAFormIsRead(t *testing.T) {
	const widget = "/Type/Annot/Subtype/Widget/Rect[0 0 9 9]/P 3 0 R"
	document := extract(t, fileOf(
		"<</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[5 0 R 6 0 R 9 0 R 10 0 R]>>>>",
		"<</Type/Pages/Count 1/Kids[3 0 R]>>",
		"<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Contents 4 0 R/Annots[5 0 R 7 0 R 8 0 R 9 0 R 10 0 R 11 0 R]"+
			"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
		"<</Length 40>>\nstream\nBT /F 12 Tf 9 99 Td (Berth permit) Tj ET\nendstream",
		"<<"+widget+"/FT/Tx/T(f1_01)/TU(Boat)/V<FEFF005A006F00EB>>>",
		"<</FT/Btn/Ff 32768/T(Season)/V/Winter/Kids[7 0 R 8 0 R]>>",
		"<<"+widget+"/Parent 6 0 R/AS/Off/AP<</N<</Summer 4 0 R>>>>>>",
		"<<"+widget+"/Parent 6 0 R/AS/Winter/AP<</N<</Winter 4 0 R>>>>>>",
		"<<"+widget+"/FT/Tx/T(Notes)>>",
		"<<"+widget+"/FT/Tx/Ff 8192/T(Code)/V(tern5520)>>",
		"<</Type/Annot/Subtype/Link/Rect[0 0 9 9]>>",
	))
	if want := "Berth permit\nForm fields:\nBoat: Zoë\nSeason: Winter"; document.Text != want {
		t.Errorf("got %q, want %q", document.Text, want)
	}
}
