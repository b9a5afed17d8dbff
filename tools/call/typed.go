package call

import (
	"context"
	"encoding/json"
	"reflect"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/skiff/skiff/budget"
)

// A Caller runs tools: a Client, or the Env of a tool that builds on others.
type Caller interface {
	Call(context.Context, Request) Reply
}

// Answer is the reply of a tool whose result is an R.
type Answer[R any] struct{ Reply }

// Result returns the result, masked as the reply is, or a zero R after a failure.
func (a Answer[R]) Result() R { return as[R](a.Reply.Result()) }

// Call runs the tool from Go. A zero field of args is an argument left out. The others are
// decoded as any caller's are, so that no default, clamp, policy or observer is passed by.
func (t Tool[A, R]) Call(ctx context.Context, caller Caller, args A) Answer[R] {
	byName := jsonv2.MarshalToFunc(func(to *jsontext.Encoder, file interface{ Path() string }) error {
		return to.WriteToken(jsontext.String(file.Path()))
	})
	raw, err := jsonv2.Marshal(args, jsonv2.OmitZeroStructFields(true), jsonv2.WithMarshalers(byName), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return Answer[R]{Refusal(err)}
	}
	return Answer[R]{caller.Call(ctx, Request{Tool: t.Name, Args: raw})}
}

// Result returns the tool's result in its own type, masked as the reply is, or nil after a failure.
func (r Reply) Result() any {
	if r.mask == nil || r.result == nil {
		return r.result
	}
	// A copy that is made from masked text can hold no secret, whatever its type.
	fields, _ := budget.ObjectOf(r.result) // the reply has encoded it once
	masked := reflect.New(reflect.TypeOf(r.result))
	_ = json.Unmarshal(r.mask.JSON(fields.JSON()), masked.Interface()) // a field that cannot be read back stays zero
	return masked.Elem().Interface()
}
