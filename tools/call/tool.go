// Package call holds the declaration of a tool and the one path that every
// call takes: decode, policy, queue, run, envelope, ceiling. It knows no MCP.
//
// A tool's arguments are a struct. Embedded structs flatten, a pointer is nil
// when its argument is absent, and these tags apply:
//
//	json:"name"       the argument's name
//	desc:"..."        a description; every listing pays for it in tokens
//	enum:"a,b"        the allowed values, matched in any letter case
//	default:"a"       the value when absent
//	clamp:"1,200"     the range that a number is pulled into
//	alias:"old,older" other accepted names; uid always accepts ref, and see aliases.go
//	arg:"required"    the call fails without it
//	arg:"rare"        accepted, but left out of the core toolset's listing
//	arg:"unlisted"    in the reference and a command's help, but in no listing
//	arg:"hidden"      accepted, but never shown
//	arg:"operand"     a command takes it by position, as it does a leading uid and required arguments
//
// An argument of type security.Readable, security.Writable or URL has passed
// the policy before the tool runs. One of type json.RawMessage comes as it was
// written, so an object keeps its order.
//
// A tool's result is a struct whose fields follow the envelope. One that shares
// an envelope name (url) is renamed (payloadUrl), or dropped if it only repeats
// the envelope. One tagged reply:"echo" is sent only under --compat.
package call

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/flow/notebook"
)

// Effect is what a tool can change. It sets the annotations and the --read-only filter.
type Effect int

// The effects. Read-only mode keeps the first two.
const (
	Reads        Effect = iota + 1 // changes nothing
	Steers                         // changes what skiff looks at: address, tab, scroll position, settings
	ChangesPage                    // sends input, runs code or alters cookies
	ChangesFiles                   // exists to write files
)

// TabUse says how a tool gets its tab: the one that pageId names, else the active one.
type TabUse int

// The ways to use a tab. All but NoTab start a browser if there is none.
const (
	NoTab       TabUse = iota // Env.Tab is nil
	UnqueuedTab               // runs at once, even while another call has the tab
	QueuedTab                 // runs after the calls that arrived earlier for the tab
	// NavigatedTab is QueuedTab for a tool that loads a new address: a lost browser
	// or crashed tab is replaced, and a tab of the user's is not taken over unasked.
	NavigatedTab
)

// The toolsets that have a meaning of their own.
const (
	DefaultSet = "default"
	CoreSet    = "core"
	AllSet     = "all"
	// InnerSet holds tools that only other tools can call. They are never listed
	// or observed, and their replies, which no model reads, may pass the ceiling.
	InnerSet = "inner"
)

// URL is an address that the policy lets a page open.
type URL string

// OnTab is embedded in arguments to document pageId. Every tool with a tab accepts it, as the server's instructions say once.
type OnTab struct {
	PageID int `json:"pageId" arg:"unlisted"`
}

// Tool declares a tool with arguments A and result R.
type Tool[A, R any] struct {
	Name     string   // dotted, as in "browser.click"
	Aliases  []string // other names accepted in calls
	Summary  string   // when to use it, in a line or two
	Effect   Effect
	Core     bool     // also in the core toolset
	Toolsets []string // the default toolset if empty
	Tab      TabUse
	// Switches marks a tool that changes which tab is active. Queued calls that
	// arrive behind it wait for it before they choose their tab.
	Switches bool
	// Delegates marks a tool that changes things only through Env.Call. Read-only
	// mode keeps it, and refuses those calls one by one.
	Delegates bool
	// Paged names the result field, or budget.TextBlock, whose items or bytes the
	// offset argument counts, so that a cut by the ceiling can correct nextOffset.
	Paged   string
	Example string // arguments as JSON
	// Deadline replaces the usual limit on a call, which is its timeoutMs (else
	// 45 s) plus its other ...Ms arguments. Some slack is added to either.
	Deadline func(A) time.Duration
	Run      func(ctx context.Context, env *Env, args A) (R, error)
	// Note writes a success into the client's flow, within the call's turn on its tab.
	// Without it, a call that changes or steers a page is noted as a gap.
	Note func(n notebook.Call, args A, result R)
	// Advertise returns a line on what the tool can do at a site, or "". It goes into the reply with which a tab arrives there.
	Advertise func(policy *security.Policy, site security.Origin) string
}

// Declaration is a Tool of any argument and result types.
type Declaration interface{ Spec() *Spec }

// Spec is a tool as the call path, listings and docs see it.
type Spec struct {
	Name     string
	Aliases  []string
	Summary  string
	Effect   Effect
	Toolsets []string
	Example  string
	Params   func() []Param // worked out when first asked for, so that a command pays only for its own tool

	tab       TabUse
	switches  bool
	delegates bool
	paged     string
	args      reflect.Type
	deadline  func(args any) time.Duration
	run       func(ctx context.Context, env *Env, args any) (any, error)
	note      func(n notebook.Call, args, result any)
	advertise func(*security.Policy, security.Origin) string
}

// Spec erases the tool's types.
func (t Tool[A, R]) Spec() *Spec {
	spec := &Spec{
		Name: t.Name, Aliases: t.Aliases, Summary: t.Summary, Effect: t.Effect, Example: t.Example,
		Toolsets: slices.Clone(t.Toolsets), tab: t.Tab, switches: t.Switches, paged: t.Paged,
		args: reflect.TypeFor[A](), delegates: t.Delegates, advertise: t.Advertise,
		run: func(ctx context.Context, env *Env, args any) (any, error) { return t.Run(ctx, env, as[A](args)) },
	}
	spec.Params = sync.OnceValue(spec.describeArgs)
	if len(spec.Toolsets) == 0 {
		spec.Toolsets = []string{DefaultSet}
	}
	if t.Core {
		spec.Toolsets = append(spec.Toolsets, CoreSet)
	}
	if t.Deadline != nil {
		spec.deadline = func(args any) time.Duration { return t.Deadline(as[A](args)) }
	}
	if t.Note != nil {
		spec.note = func(n notebook.Call, args, result any) { t.Note(n, as[A](args), as[R](result)) }
	}
	return spec
}

// describeArgs panics on an argument that it cannot describe.
func (s *Spec) describeArgs() []Param {
	params := paramsOf(s.args)
	if s.tab != NoTab && !slices.Contains(names(params), pageIDParam) {
		params = append(params, Param{Name: pageIDParam, Hidden: true, Type: typeOf(reflect.TypeFor[int]())})
	}
	return params
}

// as restores the type of arguments that were decoded into a new A.
func as[A any](args any) A {
	typed, _ := args.(A)
	return typed
}

// PlainName returns the name with "_" for ".", which every client accepts.
func (s *Spec) PlainName() string { return plain(s.Name) }

// ReadOnly reports whether no call of the tool can change anything.
func (s *Spec) ReadOnly() bool { return s.Effect == Reads && !s.writes() }

// Destructive reports whether a call can change a page or replace a file.
func (s *Spec) Destructive() bool { return s.Effect >= ChangesPage || s.writes() }

// OpenWorld reports whether the tool may reach the web.
func (s *Spec) OpenWorld() bool {
	return s.tab != NoTab || s.switches || s.Effect == ChangesPage ||
		slices.ContainsFunc(s.Params(), func(p Param) bool { return p.Type.goType == reflect.TypeFor[URL]() })
}

func (s *Spec) inner() bool { return s != nil && slices.Contains(s.Toolsets, InnerSet) }

func (s *Spec) writes() bool {
	return slices.ContainsFunc(s.Params(), func(p Param) bool { return p.Type.goType == reflect.TypeFor[writable]() })
}

func plain(name string) string { return strings.ReplaceAll(name, ".", "_") }

// Family is a group of tools that shares a section of the reference.
type Family struct {
	Title string
	Tools []Declaration
}

// NewFamily returns a family of those tools, in that order.
func NewFamily(title string, tools ...Declaration) Family { return Family{title, tools} }
