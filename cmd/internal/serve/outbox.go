package serve

import "github.com/mark3labs/mcp-go/mcp"

// An outbox carries messages from their handlers to the one goroutine that writes.
type outbox struct {
	notifications chan notification
	responses     chan *response // nil for a message that needs none
}

func newOutbox() outbox { return outbox{make(chan notification, 64), make(chan *response)} }

// notify never waits. Progress is a courtesy: a client too slow to take it still gets the reply.
func (o outbox) notify(method mcp.MCPMethod, params any) {
	select {
	case o.notifications <- notification{mcp.JSONRPC_VERSION, method, params}:
	default:
	}
}

// next passes on notifications until there is a response, and reports false once responses is closed.
func (o outbox) next(send func(any)) (_ *response, open bool) {
	for {
		select {
		case n := <-o.notifications:
			send(n)
		case answer, open := <-o.responses:
			for range len(o.notifications) { // a call's progress goes before its reply
				send(<-o.notifications)
			}
			return answer, open
		}
	}
}
