package lifecycle

import (
	"context"
	"fmt"
)

// checkStatus is every type's check_status.
func checkStatus(ctx context.Context, r *Run) error {
	for _, rec := range r.staleParts() {
		live, err := r.sender.Read(ctx, rec)
		if err != nil {
			return err
		}
		if !rec.Is(live) {
			return fmt.Errorf("%s no longer exists; run `provision heal` to recreate it", rec.Ref)
		}
	}
	if main := r.memo.Main(); main != nil && !r.nodeType.exists(main.Ref) {
		return nil
	}
	live, err := r.Read(ctx)
	if err != nil || r.nodeType.Check == nil {
		return err
	}
	return r.nodeType.Check(ctx, r, live)
}
