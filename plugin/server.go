package plugin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"sync"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/gcp-provision/gcp-provision/plugin/pluginpb"
)

// server offers a Plugin as the gRPC service.
type server struct {
	pluginpb.UnimplementedPluginServer
	plugin Plugin
	peers  *peerCache
	// invoking is read-locked by each running operation, so that taking the
	// write lock waits for them all.
	invoking sync.RWMutex
}

// guarded turns a panic into an error, so that one subject's fault does not
// end the operations of all others.
func guarded[T any](call func() (T, error)) (result T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the plugin has a bug, please report it: %v\n%s", cause, debug.Stack())
		}
	}()
	return call()
}

func (s *server) Describe(ctx context.Context, _ *pluginpb.DescribeRequest) (*pluginpb.Description, error) {
	d, err := s.plugin.Describe(ctx)
	return &pluginpb.Description{Name: d.Name, Version: d.Version, Schema: d.Schema, Rehearses: d.Rehearses, Inspects: d.Inspects}, err
}

func (s *server) Validate(ctx context.Context, wire *pluginpb.Subject) (*pluginpb.Proposal, error) {
	return s.answer(wire, func(subject *Subject) (Proposal, error) { return s.plugin.Validate(ctx, subject) })
}

func (s *server) answer(wire *pluginpb.Subject, propose func(*Subject) (Proposal, error)) (*pluginpb.Proposal, error) {
	in := decoder{peers: s.peers}
	subject := in.subject(wire)
	if in.err != nil {
		return nil, in.err
	}
	proposal, err := guarded(func() (Proposal, error) { return propose(subject) })
	var out encoder
	reply := out.proposal(proposal)
	return reply, errors.Join(err, out.err)
}

func (s *server) Plan(stream pluginpb.Plugin_PlanServer) error {
	ctx := stream.Context()
	planner, err := s.plugin.Plan(ctx)
	if err != nil {
		return err
	}
	var (
		running sync.WaitGroup
		sending sync.Mutex
	)
	for {
		request, err := stream.Recv()
		if err != nil {
			running.Wait()
			if errors.Is(err, io.EOF) {
				err = nil
			}
			return errors.Join(err, planner.Close())
		}
		running.Go(func() {
			proposal, err := s.answer(request.GetSubject(), func(subject *Subject) (Proposal, error) {
				return planner.Propose(ctx, subject, Goal(request.GetGoal()))
			})
			sending.Lock()
			defer sending.Unlock()
			// A failed send breaks the stream, which Recv reports.
			_ = stream.Send(&pluginpb.PlanResponse{Id: request.GetId(), Proposal: proposal, Failure: encodeFailure(err)})
		})
	}
}

func (s *server) Invoke(stream pluginpb.Plugin_InvokeServer) error {
	s.invoking.RLock()
	defer s.invoking.RUnlock()
	request, err := stream.Recv()
	if err != nil {
		return err
	}
	if isWide(request) {
		_ = stream.SendHeader(nil) // the receipt that pacedStream waits for; a failure also ends the next Send
	}
	in := decoder{peers: s.peers}
	call := in.invocation(request.GetInvocation())
	if in.err != nil {
		return in.err
	}
	host := &remoteHost{stream: stream}
	result, err := guarded(func() (Result, error) { return s.plugin.Invoke(stream.Context(), call, host) })
	var out encoder
	changes := out.changes(result.Changes)
	return host.send(&pluginpb.InvokeEvent{Kind: &pluginpb.InvokeEvent_Result{Result: &pluginpb.Result{
		Changes: changes, Skipped: result.Skipped, Deferred: result.Deferred, Failure: encodeFailure(errors.Join(err, out.err)),
	}}})
}

func (s *server) Discover(ctx context.Context, wire *pluginpb.Query) (*pluginpb.Discovery, error) {
	discoverer, able := s.plugin.(Discoverer)
	if !able {
		return nil, status.Error(codes.Unimplemented, "this plugin cannot discover resources")
	}
	var in decoder
	query := Query{Environment: decodeEnvironment(wire.GetEnvironment()), Parameters: in.values(wire.GetParameters()), Own: wire.GetOwn()}
	if in.err != nil {
		return nil, in.err
	}
	discovery, err := guarded(func() (Discovery, error) { return discoverer.Discover(ctx, query) })
	var out encoder
	reply := out.discovery(discovery)
	return reply, errors.Join(err, out.err)
}

func (s *server) TakeOver(ctx context.Context, wire *pluginpb.Takeover) (*pluginpb.Taken, error) {
	adopter, able := s.plugin.(Adopter)
	if !able {
		return nil, status.Error(codes.Unimplemented, "this plugin cannot take anything over")
	}
	var in decoder
	asked := &Takeover{Subject: *in.subject(wire.GetSubject()), Resource: wire.GetResource(), Recorded: wire.GetRecorded(), Done: wire.GetDone()}
	if in.err != nil {
		return nil, in.err
	}
	taken, err := guarded(func() (Taken, error) { return adopter.TakeOver(ctx, asked) })
	var out encoder
	reply := out.taken(taken)
	return reply, errors.Join(err, out.err)
}

func (s *server) drain() {
	s.invoking.Lock()
	defer s.invoking.Unlock()
}
