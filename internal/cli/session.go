package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/internal/engine/pluginhost"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
	"github.com/gcp-provision/gcp-provision/internal/state"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// access is how much of a deployment a command needs.
type access int

const (
	// offline reads the state, if it is local, and reaches no cloud.
	offline access = iota
	// reading reads the state wherever it is.
	reading
	// planning also reads the cloud.
	planning
	// recording locks the state, but reaches no cloud.
	recording
	// changing locks the state, and changes the cloud.
	changing
)

// session is the resources of one command.
type session struct {
	*app
	command string
	plugins *pluginhost.Host
	secrets *givenSecrets
	cloud   *sandbox.Server
	store   *state.Store
	engine  *engine.Engine
	observe func(engine.Event)
	// changed says that the command has already carried out a plan.
	changed bool
}

// inSession makes a command's body of a function that needs a session.
func (a *app) inSession(body func(ctx context.Context, s *session, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		s := &session{app: a, command: cmd.Name()}
		s.plugins = a.newPlugins(cmd.Annotations[offlineAnnotation] != "")
		s.observe = a.view.Event
		err := body(cmd.Context(), s, args)
		if failure := s.close(); failure != nil && !errors.Is(err, failure) {
			if err == nil {
				return failure
			}
			a.view.Error(failure)
		}
		if errors.Is(err, engine.ErrNotInstalled) {
			return errors.New(a.absence())
		}
		return err
	}
}

// offlineAnnotation marks a command that downloads and builds no plugin.
const offlineAnnotation = "offline"

func (s *session) close() error {
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		s.plugins.Close()
	}()
	var err error
	if s.store != nil {
		err = s.store.Close()
	}
	<-closed
	if s.cloud != nil {
		err = errors.Join(err, s.cloud.Close())
	}
	return err
}

func (s *session) stateOptions() state.Options {
	return state.Options{Keys: s.keys, Secrets: s.hidden, Command: s.command}
}

func (s *session) location(ctx context.Context) (state.Location, error) {
	if err := state.CheckName(s.flags.deployment); err != nil {
		return nil, err
	}
	where, err := s.findPlace(ctx, s.flags.state)
	return where.location(s.flags.deployment), err
}

// open makes the session's engine.
func (s *session) open(ctx context.Context, need access) error {
	var err error
	if s.secrets, err = s.readSecrets(); err != nil {
		return err
	}
	recorded, err := s.openState(ctx, need)
	if err != nil {
		return err
	}
	environment, err := s.environment(ctx, need)
	if err != nil {
		return err
	}
	if environment.SandboxURL != "" {
		s.checkSameSandbox(environment.WorkDir, len(recorded.Instances) > 0, need == changing)
	}
	s.engine = engine.New(engine.Config{
		Environment: environment, State: recorded, Store: s.store, Hidden: s.hidden, Secret: s.secrets.lookUp,
		Plugins: s.plugins, RunScripts: s.flags.runScripts, Parallel: s.flags.parallel, Stop: s.stop,
		Observe: func(event engine.Event) { s.observe(event) },
	})
	return nil
}

func (s *session) openState(ctx context.Context, need access) (*state.State, error) {
	if need == offline && localDir(s.flags.state, false) != s.flags.state {
		return state.New(), nil
	}
	ctx, cancel := s.untilStopped(ctx)
	defer cancel()
	location, err := s.location(ctx)
	if err != nil {
		return nil, err
	}
	if need < recording {
		return state.Read(ctx, location, s.stateOptions())
	}
	if s.store, err = state.Open(ctx, location, s.stateOptions()); err != nil {
		return nil, err
	}
	return s.store.State(), nil
}

func (s *session) environment(ctx context.Context, need access) (plugin.Environment, error) {
	environment := plugin.Environment{Deployment: s.flags.deployment, Rehearsal: s.flags.rehearsal(), Trace: s.view.Verbose}
	var err error
	environment.WorkDir, err = filepath.Abs(filepath.Join(localDir(s.flags.state, environment.Rehearsal), "work", s.flags.deployment))
	if err != nil {
		return environment, fmt.Errorf("find the state folder: %w", err)
	}
	if need == planning || need == changing {
		environment.SandboxURL, err = s.sandboxURL(ctx)
	}
	return environment, err
}

// openStored opens a deployment for a command that takes no blueprint.
func (s *session) openStored(ctx context.Context, need access) error {
	given, found := readGiven("-i", s.flags.inputs)
	if found.HasErrors() {
		return found
	}
	s.view.Diagnostics(found)
	if err := s.open(ctx, need); err != nil {
		return err
	}
	return s.engine.OverrideInputs(given)
}
