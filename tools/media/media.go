// Package media declares the tools that save a tab as a video or a PDF.
package media

import "github.com/skiff/skiff/tools/call"

const recordSet = "record"

// Tools is a family of tools.
var Tools = call.NewFamily("Video and print", recordStart, recordStatus, recordStop, printPDF)
