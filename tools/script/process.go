package script

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"sync"

	"github.com/skiff/skiff/cdpx/fault"
)

// A process is the parent's end of a child.
type process struct {
	command *exec.Cmd
	kill    context.CancelFunc
	reports chan report // closed once the child has exited
	ended   chan struct{}

	mu     sync.Mutex
	orders *json.Encoder
}

func startProcess(ctx context.Context) (*process, error) {
	p, err := spawn(ctx)
	if err != nil {
		return nil, fault.New(fault.Internal, "the script process did not start: %v", err).
			Then("If skiff was moved or replaced, restart it.").Because(err)
	}
	return p, nil
}

func spawn(ctx context.Context) (*process, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	ctx, kill := context.WithCancel(ctx)
	p := &process{command: exec.CommandContext(ctx, program, Command), kill: kill, reports: make(chan report), ended: make(chan struct{})}
	stdin, err := p.command.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := p.command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := p.command.Start(); err != nil {
		return nil, err
	}
	p.orders = json.NewEncoder(stdin)
	go p.listen(json.NewDecoder(stdout))
	return p, nil
}

// listen passes on the child's reports. A child speaks only during a job, so someone takes each.
func (p *process) listen(reports *json.Decoder) {
	for {
		var said report
		if reports.Decode(&said) != nil {
			break
		}
		p.reports <- said
	}
	_ = p.command.Wait() // exitCode tells what matters
	p.kill()
	close(p.ended)
	close(p.reports)
}

// send ignores a child that has gone, since reports then closes.
func (p *process) send(o order) {
	p.mu.Lock()
	defer p.mu.Unlock()
	_ = p.orders.Encode(o)
}

func (p *process) exitCode() int { return p.command.ProcessState.ExitCode() }
