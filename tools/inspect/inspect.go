// Package inspect declares the tools that say why a page looks or behaves as it does.
package inspect

import "github.com/skiff/skiff/tools/call"

// Tools is a family of tools.
var Tools = call.NewFamily("Inspection", inspectElement, auditTool, vitalsTool, emulateTool)

const toolset = "inspect"
