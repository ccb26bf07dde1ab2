package remote

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/gcp-provision/gcp-provision/plugin"
)

// Waiter paces the attempts to reach a host that may still be booting.
type Waiter struct {
	host     plugin.Host
	limit    time.Duration
	start    time.Time
	rejected time.Time
	pause    time.Duration
}

// NewWaiter starts the wait, which lasts five minutes or PROVISION_SSH_WAIT.
func NewWaiter(host plugin.Host) (*Waiter, error) {
	waiter := &Waiter{host: host, limit: 5 * time.Minute, start: time.Now()}
	if text := os.Getenv("PROVISION_SSH_WAIT"); text != "" {
		var err error
		if waiter.limit, err = time.ParseDuration(text); err != nil {
			return nil, fmt.Errorf("PROVISION_SSH_WAIT must be a duration such as 90s or 10m: %w", err)
		}
	}
	return waiter, nil
}

// Pause returns nil when it is time to try again, or an error when the wait is
// over. A host that rejects the login gets a fifth of the time: a new VM
// installs its users' keys shortly after it starts to listen.
func (w *Waiter) Pause(ctx context.Context, name string, cause error, rejected bool) error {
	if rejected && w.rejected.IsZero() {
		w.rejected = time.Now()
	}
	switch {
	case rejected && time.Since(w.rejected) >= w.limit/5:
		return fmt.Errorf("%s does not accept the login; check the user and the key: %w", name, cause)
	case time.Since(w.start) >= w.limit:
		return fmt.Errorf("%s did not answer SSH within %s; check its address and firewall, or raise PROVISION_SSH_WAIT: %w", name, w.limit, cause)
	case w.pause == 0:
		w.host.Log(plugin.LevelInfo, fmt.Sprintf("waiting for SSH on %s (%v)", name, cause))
	}
	w.host.Progress("waiting for SSH on " + name)
	w.pause = min(max(2*w.pause, 250*time.Millisecond), 3*time.Second)
	select {
	case <-time.After(w.pause):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
