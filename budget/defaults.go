package budget

// The defaults of each profile, at each detail level. What is not named is false.
var (
	lightLow = Defaults{
		Snapshot: Snapshot{MaxChars: 6000, MaxLinks: 30},
		List:     List{MaxItems: 120, MaxTextChars: 80, InteractiveOnly: true, VisibleOnly: true, ViewportOnly: true},
		QueryDOM: QueryDOM{
			Limit: 20, MaxChars: 180, MaxPayloadBytes: 120000, IncludeText: true, IncludeVisibility: true, IncludeTagName: true,
		},
		TakeSnapshot: TakeSnapshot{
			MaxNodes: 220, MaxNameChars: 80, MaxDepth: 10, InterestingOnly: true, InteractiveOnly: true, VisibleOnly: true,
		},
		VisualSnapshot: VisualSnapshot{MaxItems: 80, MaxTextChars: 60, ViewportOnly: true, InteractiveOnly: true, VisibleOnly: true},
	}
	lightHigh = Defaults{
		Snapshot: Snapshot{MaxChars: 9000, MaxLinks: 45, IncludeHeadings: true, IncludeFormsSummary: true},
		List:     List{MaxItems: 180, MaxTextChars: 120, InteractiveOnly: true, VisibleOnly: true, IncludeSelectors: true},
		QueryDOM: QueryDOM{
			Limit: 40, MaxChars: 400, MaxPayloadBytes: 180000, IncludeText: true, IncludeValue: true, IncludeVisibility: true,
			IncludeState: true, IncludeTagName: true,
		},
		TakeSnapshot: TakeSnapshot{MaxNodes: 320, MaxNameChars: 120, MaxDepth: 14, InterestingOnly: true},
		VisualSnapshot: VisualSnapshot{
			MaxItems: 120, MaxTextChars: 100, InteractiveOnly: true, VisibleOnly: true, IncludeText: true, IncludeSelectors: true,
		},
	}
	balancedLow = Defaults{
		Snapshot: Snapshot{MaxChars: 12000, MaxLinks: 60, IncludeHeadings: true, IncludeFormsSummary: true},
		List:     List{MaxItems: 240, MaxTextChars: 120, InteractiveOnly: true, VisibleOnly: true, IncludeSelectors: true},
		QueryDOM: QueryDOM{
			Limit: 40, MaxChars: 400, MaxPayloadBytes: 180000, IncludeText: true, IncludeValue: true, IncludeVisibility: true,
			IncludeState: true, IncludeTagName: true,
		},
		TakeSnapshot: TakeSnapshot{
			MaxNodes: 440, MaxNameChars: 120, MaxDepth: 12, InterestingOnly: true, InteractiveOnly: true, VisibleOnly: true,
		},
		VisualSnapshot: VisualSnapshot{
			MaxItems: 160, MaxTextChars: 100, InteractiveOnly: true, VisibleOnly: true, IncludeText: true, IncludeSelectors: true,
		},
	}
	balancedHigh = Defaults{
		Snapshot: Snapshot{MaxChars: 16000, MaxLinks: 80, IncludeHeadings: true, IncludeFormsSummary: true},
		List:     List{MaxItems: 320, MaxTextChars: 160, InteractiveOnly: true, VisibleOnly: true, IncludeSelectors: true},
		QueryDOM: QueryDOM{
			Limit: 70, MaxChars: 700, MaxPayloadBytes: 250000, IncludeText: true, IncludeValue: true, IncludeBBox: true,
			IncludeVisibility: true, IncludeState: true, IncludeTagName: true,
		},
		TakeSnapshot: TakeSnapshot{MaxNodes: 700, MaxNameChars: 160, MaxDepth: 18, InterestingOnly: true},
		VisualSnapshot: VisualSnapshot{
			MaxItems: 240, MaxTextChars: 140, FullPage: true, InteractiveOnly: true, VisibleOnly: true, IncludeText: true,
			IncludeSelectors: true,
		},
	}
	fullLow = Defaults{
		Snapshot: Snapshot{MaxChars: 20000, MaxLinks: 100, IncludeHeadings: true, IncludeFormsSummary: true},
		List:     List{MaxItems: 500, MaxTextChars: 200, VisibleOnly: true, IncludeSelectors: true},
		QueryDOM: QueryDOM{
			Limit: 120, MaxChars: 1200, MaxPayloadBytes: 350000, IncludeText: true, IncludeValue: true, IncludeBBox: true,
			IncludeVisibility: true, IncludeState: true, IncludeTagName: true,
		},
		TakeSnapshot: TakeSnapshot{MaxNodes: 1200, MaxNameChars: 180, MaxDepth: 24, InterestingOnly: true},
		VisualSnapshot: VisualSnapshot{
			MaxItems: 300, MaxTextChars: 160, FullPage: true, VisibleOnly: true, IncludeText: true, IncludeSelectors: true,
		},
	}
	fullHigh = Defaults{
		Snapshot: Snapshot{MaxChars: 20000, MaxLinks: 100, IncludeHeadings: true, IncludeFormsSummary: true},
		List:     List{MaxItems: 500, MaxTextChars: 300, IncludeSelectors: true},
		QueryDOM: QueryDOM{
			Limit: 200, MaxChars: 2000, MaxPayloadBytes: 450000, IncludeText: true, IncludeValue: true, IncludeBBox: true,
			IncludeVisibility: true, IncludeState: true, IncludeTagName: true,
		},
		TakeSnapshot:   TakeSnapshot{MaxNodes: 2000, MaxNameChars: 220, MaxDepth: 32},
		VisualSnapshot: VisualSnapshot{MaxItems: 500, MaxTextChars: 220, FullPage: true, IncludeText: true, IncludeSelectors: true},
	}
)
