package daytwo

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

func TestANewDefaultChangesNothingThatTheFirstReleaseMade(t *testing.T) {
	t.Parallel()
	d := newDeployment(t)
	e2e.Must(t, os.CopyFS(d.Dir, os.DirFS(filepath.Join(e2e.Root(), "testdata", "released"))))
	d.Flags = []string{"--sandbox", "--state", "state"}
	d.settled("--strict")
	e2e.Says(t, d.install().Output(), "No changes", "stays one", "legacy: false")
	e2e.Says(t, d.Run("uninstall").Stderr, "Done: 24 deleted")
}
