package pdf

import (
	"cmp"
	"slices"
	"strings"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"
)

// passwordFlag is the bit of a field's flags that hides what is typed.
const passwordFlag = 1 << 13

// A form holds what was entered into a document, which is no part of its pages' text.
type form struct {
	reader pdfium.Pdfium
	handle references.FPDF_FORMHANDLE
}

// openForm returns nil for a document without one.
func openForm(reader pdfium.Pdfium, document references.FPDF_DOCUMENT) (*form, error) {
	kind, err := reader.FPDF_GetFormType(&requests.FPDF_GetFormType{Document: document})
	if err != nil || kind.FormType == enums.FPDF_FORMTYPE_NONE {
		return nil, err
	}
	// PDFium insists on a viewer's callbacks, though reading calls none.
	opened, err := reader.FPDFDOC_InitFormFillEnvironment(&requests.FPDFDOC_InitFormFillEnvironment{
		Document: document,
		FormFillInfo: structs.FPDF_FORMFILLINFO{
			FFI_Invalidate:         func(references.FPDF_PAGE, float64, float64, float64, float64) {},
			FFI_SetCursor:          func(enums.FXCT) {},
			FFI_SetTimer:           func(int, func(int)) int { return 0 },
			FFI_KillTimer:          func(int) {},
			FFI_GetLocalTime:       func() structs.FPDF_SYSTEMTIME { return structs.FPDF_SYSTEMTIME{} },
			FFI_GetPage:            func(references.FPDF_DOCUMENT, int) *references.FPDF_PAGE { return nil },
			FFI_GetRotation:        func(references.FPDF_PAGE) enums.FPDF_PAGE_ROTATION { return enums.FPDF_PAGE_ROTATION_NONE },
			FFI_ExecuteNamedAction: func(string) {},
		},
	})
	if err != nil {
		return nil, err
	}
	return &form{reader, opened.FormHandle}, nil
}

// entries returns a line for each field of the page that is filled in, to follow the page's text.
func (f *form) entries(page requests.Page) (string, error) {
	if f == nil {
		return "", nil
	}
	annotations, err := f.reader.FPDFPage_GetAnnotCount(&requests.FPDFPage_GetAnnotCount{Page: page})
	if err != nil {
		return "", err
	}
	var lines []string
	for i := range annotations.Count {
		found, err := f.reader.FPDFPage_GetAnnot(&requests.FPDFPage_GetAnnot{Page: page, Index: i})
		if err != nil {
			continue // a damaged annotation
		}
		if line := f.entry(found.Annotation); line != "" && !slices.Contains(lines, line) { // each radio button has its group's value
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		return "", nil
	}
	return "\nForm fields:\n" + strings.Join(lines, "\n"), nil
}

// entry is empty for an annotation that is no field, and for a field that is blank or holds a password.
func (f *form) entry(a references.FPDF_ANNOTATION) string {
	value, err := f.reader.FPDFAnnot_GetFormFieldValue(&requests.FPDFAnnot_GetFormFieldValue{FormHandle: f.handle, Annotation: a})
	if err != nil || value.FormFieldValue == "" {
		return ""
	}
	flags, err := f.reader.FPDFAnnot_GetFormFieldFlags(&requests.FPDFAnnot_GetFormFieldFlags{FormHandle: f.handle, Annotation: a})
	if err != nil || flags.Flags&passwordFlag != 0 {
		return ""
	}
	var name, label string
	if got, err := f.reader.FPDFAnnot_GetFormFieldName(&requests.FPDFAnnot_GetFormFieldName{FormHandle: f.handle, Annotation: a}); err == nil {
		name = got.FormFieldName
	}
	asked := &requests.FPDFAnnot_GetFormFieldAlternateName{FormHandle: f.handle, Annotation: a}
	if got, err := f.reader.FPDFAnnot_GetFormFieldAlternateName(asked); err == nil {
		label = got.FormFieldAlternateName
	}
	return cmp.Or(label, name) + ": " + value.FormFieldValue
}
