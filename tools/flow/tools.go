package flow

import "github.com/skiff/skiff/tools/call"

// Tools is a family of tools.
var Tools = call.NewFamily("Flows", assert, flowSave, flowList, flowRun)
