package main

import (
	"context"

	"github.com/skiff/skiff/extract/pdf"
	"github.com/skiff/skiff/tools/script"
)

func pdfChildCommand() command {
	return command{
		name: pdf.Command, most: many, hidden: true, verbatim: true,
		summary: "read a PDF for the skiff that started this one",
		run:     func(_ context.Context, in invocation) error { return pdf.Serve(in.operands, in.stdin, in.stdout) },
	}
}

func scriptChildCommand() command {
	return command{
		name: script.Command, hidden: true, verbatim: true,
		summary: "run scripts for the skiff that started this one",
		run:     func(_ context.Context, in invocation) error { return script.Serve(in.stdin, in.stdout) },
	}
}
