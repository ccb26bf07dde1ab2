package plugin

import (
	"context"
	"errors"
	"fmt"
	"io"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/gcp-provision/gcp-provision/plugin/pluginpb"
)

var (
	_ Plugin     = (*Client)(nil)
	_ Discoverer = (*Client)(nil)
	_ Adopter    = (*Client)(nil)
)

// callError strips gRPC's wording from an error, and tells a dead process from
// a plugin that answered with a failure.
func callError(ctx context.Context, err error) error {
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, io.EOF), status.Code(err) == codes.Unavailable, status.Code(err) == codes.Canceled:
		return ErrExited
	case status.Code(err) == codes.Unimplemented:
		return fmt.Errorf("%s: %w", status.Convert(err).Message(), errors.ErrUnsupported)
	default:
		return errors.New(status.Convert(err).Message())
	}
}

// Describe implements [Plugin].
func (c *Client) Describe(ctx context.Context) (Description, error) {
	d, err := c.service.Describe(ctx, &pluginpb.DescribeRequest{})
	if err != nil {
		return Description{}, callError(ctx, err)
	}
	return Description{Name: d.GetName(), Version: d.GetVersion(), Schema: d.GetSchema(), Rehearses: d.GetRehearses(), Inspects: d.GetInspects()}, nil
}

// Validate implements [Plugin].
func (c *Client) Validate(ctx context.Context, subject *Subject) (Proposal, error) {
	out := encoder{peers: c.peers}
	request := out.subject(subject)
	if out.err != nil {
		return Proposal{}, out.err
	}
	reply, err := c.service.Validate(ctx, request)
	if err != nil {
		return Proposal{}, callError(ctx, err)
	}
	var in decoder
	proposal := in.proposal(reply)
	return proposal, in.err
}

// Discover implements [Discoverer]. For a plugin that is none, the error wraps
// [errors.ErrUnsupported].
func (c *Client) Discover(ctx context.Context, query Query) (Discovery, error) {
	var out encoder
	request := &pluginpb.Query{Environment: encodeEnvironment(query.Environment), Parameters: out.values(query.Parameters), Own: query.Own}
	if out.err != nil {
		return Discovery{}, out.err
	}
	reply, err := c.service.Discover(ctx, request)
	if err != nil {
		return Discovery{}, callError(ctx, err)
	}
	var in decoder
	discovery := in.discovery(reply)
	return discovery, in.err
}

// TakeOver implements [Adopter]. For a plugin that is none, the error wraps
// [errors.ErrUnsupported].
func (c *Client) TakeOver(ctx context.Context, asked *Takeover) (Taken, error) {
	var out encoder
	request := &pluginpb.Takeover{Subject: out.subject(&asked.Subject), Resource: asked.Resource, Recorded: asked.Recorded, Done: asked.Done}
	if out.err != nil {
		return Taken{}, out.err
	}
	reply, err := c.service.TakeOver(ctx, request)
	if err != nil {
		return Taken{}, callError(ctx, err)
	}
	var in decoder
	taken := in.taken(reply)
	return taken, in.err
}

// Invoke implements [Plugin]. The host's methods are called one at a time.
func (c *Client) Invoke(ctx context.Context, call *Invocation, host Host) (Result, error) {
	out := encoder{peers: c.peers}
	request := &pluginpb.InvokeRequest{Kind: &pluginpb.InvokeRequest_Invocation{Invocation: out.invocation(call)}}
	if out.err != nil {
		return Result{}, out.err
	}
	// gRPC is not told the deadline, or its own timer could end the call first,
	// with an error that hides the cause.
	streamCtx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	stream, err := c.service.Invoke(streamCtx)
	if err != nil {
		return Result{}, callError(ctx, err)
	}
	for {
		if request != nil {
			// Recv gives the cause of an io.EOF.
			if err := stream.Send(request); err != nil && !errors.Is(err, io.EOF) {
				return Result{}, callError(ctx, err)
			}
		}
		event, err := stream.Recv()
		if err != nil {
			return Result{}, callError(ctx, err)
		}
		if wire := event.GetResult(); wire != nil {
			var in decoder
			result := Result{Changes: in.changes(wire.GetChanges()), Skipped: wire.GetSkipped(), Deferred: wire.GetDeferred()}
			return result, errors.Join(decodeFailure(wire.GetFailure()), in.err)
		}
		request = deliver(ctx, event, host)
	}
}

// deliver passes an event to the host, and returns the reply if one is due.
func deliver(ctx context.Context, event *pluginpb.InvokeEvent, host Host) *pluginpb.InvokeRequest {
	var (
		reply pluginpb.Reply
		err   error
	)
	switch event := event.GetKind().(type) {
	case *pluginpb.InvokeEvent_Log:
		host.Log(Level(event.Log.GetLevel()), event.Log.GetMessage())
		return nil
	case *pluginpb.InvokeEvent_Progress:
		host.Progress(event.Progress)
		return nil
	case *pluginpb.InvokeEvent_Checkpoint:
		var in decoder
		changes := in.changes(event.Checkpoint)
		if err = in.err; err == nil {
			err = host.Checkpoint(ctx, changes)
		}
	case *pluginpb.InvokeEvent_SecretRequest:
		value, found, failure := host.Secret(ctx, event.SecretRequest)
		if err = failure; found {
			reply.Secret = &value
		}
	default:
		return nil // an event of a later release
	}
	if err != nil {
		reply.Error = validText(err.Error())
	}
	return &pluginpb.InvokeRequest{Kind: &pluginpb.InvokeRequest_Reply{Reply: &reply}}
}
