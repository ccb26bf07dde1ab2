package workspace

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"
)

// rehearsalVariable gives a plugin's environment what the contract has no field for.
func (w *Workspace) rehearsalVariable() string {
	settings := w.settings
	settings.StandIns = w.config.StandIns
	return settings.Variable()
}

// StandIns names the resources that the sandbox has made up, if the workspace asks for them.
func (w *Workspace) StandIns(ctx context.Context) (names []string, err error) {
	root := w.config.SandboxURL
	w.cloudMu.Lock()
	if w.cloud != nil {
		root = w.cloud.URL()
	}
	w.cloudMu.Unlock()
	if !w.config.StandIns || w.readOnly || root == "" {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, root+"/sandbox/stand-ins", nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, fmt.Errorf("list the stand-ins: %w", err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the sandbox at %s makes no stand-ins; serve it with this version of provision", root)
	}
	err = json.NewDecoder(response.Body).Decode(&names)
	return names, err
}
