package workspace

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"

	"google.golang.org/api/googleapi"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/engine/pluginhost"
	"github.com/gcp-provision/gcp-provision/internal/rehearsal"
	"github.com/gcp-provision/gcp-provision/internal/state"
	"github.com/gcp-provision/gcp-provision/internal/twin"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// Twin is a workspace with a temporary copy of another's states, whose cloud
// copies the other's as it is used. Nothing that is done in it reaches the original.
type Twin struct {
	*Workspace
	Cloud        *twin.Twin
	removeFolder func() error
}

// Twin copies all the workspace's deployments, and only reads them. The named one
// need not exist, but must not be damaged or have moved.
func (w *Workspace) Twin(ctx context.Context, name string, options twin.Options) (_ *Twin, err error) {
	w.readOnly = true
	settings := rehearsal.Settings{}
	if options.Original, err = w.sandboxURL(ctx); err != nil {
		return nil, err
	} else if w.rehearsal() {
		if settings.OriginalWork, err = filepath.Abs(filepath.Join(w.localDir(true), "work")); err != nil {
			return nil, fmt.Errorf("find the state folder: %w", err)
		}
	}
	dir, removeFolder, err := temporaryFolder()
	if err != nil {
		return nil, err
	}
	t := &Twin{removeFolder: removeFolder}
	if err = w.copyStates(ctx, name, Backend{dir: LocalDir(dir, true)}); err == nil {
		t.Cloud, err = twin.Start(ctx, options)
	}
	if err != nil {
		return nil, join(err, removeFolder())
	}
	config := w.config
	config.State, config.Sandbox, config.SandboxURL = dir, false, t.Cloud.URL()
	settings.TwinKey = t.Cloud.Key()
	t.Workspace = New(config)
	t.original, t.settings, t.plugins = w, settings, pluginhost.New(t.launchInTwin)
	return t, nil
}

func (w *Workspace) copyStates(ctx context.Context, name string, to Backend) error {
	ctx, cancel := UntilStopped(ctx, w.config.Stop)
	defer cancel()
	from, err := w.backend(ctx, w.config.State)
	if err != nil {
		return err
	}
	names, err := from.deployments(ctx)
	if failure, is := errors.AsType[*googleapi.Error](err); is && failure.Code == http.StatusNotFound && w.rehearsal() {
		return nil // a rehearsal's bucket is made by its first run
	} else if err != nil {
		return err
	}
	// Read here, so that a failure names the original and not its copy.
	recorded, err := state.Read(ctx, from.location(name), w.stateOptions())
	if err != nil {
		return err
	} else if w.rehearsal() {
		w.checkSameSandbox(filepath.Join(w.localDir(true), "work", name), len(recorded.Instances) > 0, false)
	}
	for _, each := range names {
		if err := state.Copy(ctx, from.location(each), to.location(each)); err != nil {
			return err
		}
	}
	return nil
}

// Close ends the twin, and removes all of it.
func (t *Twin) Close() error {
	return join(join(t.Workspace.Close(), t.Cloud.Close()), t.removeFolder())
}

// launchInTwin has other plugins than the built-in ones skipped, as scripts are. Their
// promise to rehearse was not made for a state that names real things.
func (t *Twin) launchInTwin(ctx context.Context, declared *blueprint.Plugin, dir string) (pluginhost.Client, error) {
	client, err := t.launch(ctx, declared, dir)
	if err != nil || declared.Builtin {
		return client, err
	}
	return skipped{client}, nil
}

type skipped struct{ pluginhost.Client }

func (s skipped) Describe(ctx context.Context) (plugin.Description, error) {
	description, err := s.Client.Describe(ctx)
	description.Rehearses = false
	return description, err
}
