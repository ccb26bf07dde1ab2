package plugin

import (
	"context"
	"errors"
	"sync"

	"github.com/gcp-provision/gcp-provision/plugin/pluginpb"
)

// Plan implements [Plugin]. The context bounds the planner's whole life.
func (c *Client) Plan(ctx context.Context) (Planner, error) {
	ctx, cancel := context.WithCancel(ctx)
	stream, err := c.service.Plan(ctx)
	if err != nil {
		defer cancel()
		return nil, callError(ctx, err)
	}
	planner := &remotePlanner{stream: stream, peers: c.peers, cancel: cancel, ended: make(chan struct{})}
	go planner.receive(ctx)
	return planner, nil
}

// remotePlanner runs concurrent questions over one stream.
type remotePlanner struct {
	stream  pluginpb.Plugin_PlanClient
	peers   *peerCache
	cancel  context.CancelFunc
	waiting sync.Map // request id to its chan *pluginpb.PlanResponse

	sending sync.Mutex
	lastID  uint64

	ended chan struct{}
	err   error // set before ended is closed
}

func (p *remotePlanner) receive(ctx context.Context) {
	defer close(p.ended)
	for {
		response, err := p.stream.Recv()
		if err != nil {
			p.err = callError(ctx, err)
			return
		}
		if waiter, found := p.waiting.LoadAndDelete(response.GetId()); found {
			waiter.(chan *pluginpb.PlanResponse) <- response
		}
	}
}

func (p *remotePlanner) Propose(ctx context.Context, subject *Subject, goal Goal) (Proposal, error) {
	out := encoder{peers: p.peers}
	request := &pluginpb.PlanRequest{Subject: out.subject(subject), Goal: pluginpb.Goal(goal)}
	if out.err != nil {
		return Proposal{}, out.err
	}
	answered := make(chan *pluginpb.PlanResponse, 1)
	p.sending.Lock()
	p.lastID++
	request.Id = p.lastID
	p.waiting.Store(request.Id, answered)
	_ = p.stream.Send(request) // a failed send ends the stream, and receive has the cause
	p.sending.Unlock()

	select {
	case response := <-answered:
		var in decoder
		proposal := in.proposal(response.GetProposal())
		return proposal, errors.Join(decodeFailure(response.GetFailure()), in.err)
	case <-p.ended:
		return Proposal{}, p.err
	case <-ctx.Done():
		return Proposal{}, context.Cause(ctx)
	}
}

func (p *remotePlanner) Close() error {
	p.cancel()
	<-p.ended
	return nil
}
