package pdf

import (
	"cmp"
	"strings"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"
)

const (
	passwordFlag = 1 << 13 // of a field
	unseenFlags  = enums.FPDF_ANNOT_FLAG_HIDDEN | enums.FPDF_ANNOT_FLAG_NOVIEW
)

// A form holds what was entered into a document, which is no part of its pages' text.
type form struct {
	reader pdfium.Pdfium
	handle references.FPDF_FORMHANDLE
}

// openForm does not ask whether the document has one: programs that merge files keep the widgets and drop the form.
func openForm(reader pdfium.Pdfium, document references.FPDF_DOCUMENT) (*form, error) {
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

// fields returns what a person sees entered on a page, and its boxes that are not ticked.
func (f *form) fields(page requests.Page) (fields []field, err error) {
	annotations, err := f.reader.FPDFPage_GetAnnotCount(&requests.FPDFPage_GetAnnotCount{Page: page})
	if err != nil || annotations.Count == 0 {
		return nil, err
	}
	// This adopts the widgets that the form does not list.
	if _, err := f.reader.FORM_OnAfterLoadPage(&requests.FORM_OnAfterLoadPage{Page: page, FormHandle: f.handle}); err != nil {
		return nil, err
	}
	for i := range annotations.Count {
		found, err := f.reader.FPDFPage_GetAnnot(&requests.FPDFPage_GetAnnot{Page: page, Index: i})
		if err != nil {
			continue // a damaged annotation
		}
		if field, err := f.field(found.Annotation); err == nil && (field.value != "" || field.tick) {
			fields = append(fields, field)
		}
	}
	_, err = f.reader.FORM_OnBeforeClosePage(&requests.FORM_OnBeforeClosePage{Page: page, FormHandle: f.handle})
	return fields, err
}

// field is zero for an annotation that is hidden, or holds nothing that was entered.
func (f *form) field(a references.FPDF_ANNOTATION) (found field, err error) {
	flags, err := f.reader.FPDFAnnot_GetFlags(&requests.FPDFAnnot_GetFlags{Annotation: a})
	if err != nil || flags.Flags&unseenFlags != 0 {
		return field{}, err
	}
	kind, err := f.reader.FPDFAnnot_GetSubtype(&requests.FPDFAnnot_GetSubtype{Annotation: a})
	switch {
	case err != nil:
	case kind.Subtype == enums.FPDF_ANNOT_SUBTYPE_WIDGET:
		found, err = f.widget(a)
	case kind.Subtype == enums.FPDF_ANNOT_SUBTYPE_FREETEXT: // how a form without fields is filled in
		found.value = f.entry(a, "Contents")
	}
	if err != nil {
		return field{}, err
	}
	if place, err := f.reader.FPDFAnnot_GetRect(&requests.FPDFAnnot_GetRect{Annotation: a}); err == nil {
		r := place.Rect // of any two opposite corners
		found.box = box{
			left: float64(min(r.Left, r.Right)), right: float64(max(r.Left, r.Right)),
			bottom: float64(min(r.Bottom, r.Top)), top: float64(max(r.Bottom, r.Top)),
		}
	}
	return found, nil
}

func (f *form) entry(a references.FPDF_ANNOTATION, key string) string {
	if got, err := f.reader.FPDFAnnot_GetStringValue(&requests.FPDFAnnot_GetStringValue{Annotation: a, Key: key}); err == nil {
		return got.Value
	}
	return ""
}

func (f *form) widget(a references.FPDF_ANNOTATION) (found field, err error) {
	kind, err := f.reader.FPDFAnnot_GetFormFieldType(&requests.FPDFAnnot_GetFormFieldType{FormHandle: f.handle, Annotation: a})
	if err != nil {
		return field{}, err
	}
	flags, err := f.reader.FPDFAnnot_GetFormFieldFlags(&requests.FPDFAnnot_GetFormFieldFlags{FormHandle: f.handle, Annotation: a})
	if err != nil || flags.Flags&passwordFlag != 0 {
		return field{}, err
	}
	asked := &requests.FPDFAnnot_GetFormFieldValue{FormHandle: f.handle, Annotation: a}
	if got, err := f.reader.FPDFAnnot_GetFormFieldValue(asked); err == nil {
		found.value = got.FormFieldValue
	}
	switch kind.FormFieldType {
	case enums.FPDF_FORMFIELD_TYPE_CHECKBOX, enums.FPDF_FORMFIELD_TYPE_RADIOBUTTON:
		found.tick = true
		ticked, err := f.reader.FPDFAnnot_IsChecked(&requests.FPDFAnnot_IsChecked{FormHandle: f.handle, Annotation: a})
		if err != nil || !ticked.IsChecked {
			found.value = "" // each radio button has its group's
		}
	case enums.FPDF_FORMFIELD_TYPE_COMBOBOX, enums.FPDF_FORMFIELD_TYPE_LISTBOX:
		found.value = cmp.Or(f.chosen(a), found.value)
	}
	found.name, found.tooltip = f.names(a)
	return found, nil
}

// chosen returns the labels of the selected options. The field's value has only the code of the first.
func (f *form) chosen(a references.FPDF_ANNOTATION) string {
	options, err := f.reader.FPDFAnnot_GetOptionCount(&requests.FPDFAnnot_GetOptionCount{FormHandle: f.handle, Annotation: a})
	if err != nil {
		return ""
	}
	var labels []string
	for i := range options.OptionCount {
		is, err := f.reader.FPDFAnnot_IsOptionSelected(&requests.FPDFAnnot_IsOptionSelected{FormHandle: f.handle, Annotation: a, Index: i})
		if err != nil || !is.IsOptionSelected {
			continue
		}
		got, err := f.reader.FPDFAnnot_GetOptionLabel(&requests.FPDFAnnot_GetOptionLabel{FormHandle: f.handle, Annotation: a, Index: i})
		if err == nil {
			labels = append(labels, got.OptionLabel)
		}
	}
	return strings.Join(labels, ", ")
}

func (f *form) names(a references.FPDF_ANNOTATION) (name, tooltip string) {
	if got, err := f.reader.FPDFAnnot_GetFormFieldName(&requests.FPDFAnnot_GetFormFieldName{FormHandle: f.handle, Annotation: a}); err == nil {
		name = got.FormFieldName
	}
	asked := &requests.FPDFAnnot_GetFormFieldAlternateName{FormHandle: f.handle, Annotation: a}
	if got, err := f.reader.FPDFAnnot_GetFormFieldAlternateName(asked); err == nil {
		tooltip = got.FormFieldAlternateName
	}
	return name, tooltip
}
