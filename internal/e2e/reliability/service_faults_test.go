//go:build linux

package reliability

import (
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

func TestAFifthOfTheRequestsToServicesFail(t *testing.T) {
	e2e.NeedLong(t)
	t.Parallel()
	for _, k := range stacks {
		if !k.sparse {
			continue
		}
		t.Run(k.name, func(t *testing.T) {
			t.Parallel()
			ref, s := k.referenceRun(t), newSite(t, sandbox.Options{Seed: seed()})
			ref.furnish(s)
			runFlakily := func(args ...string) {
				defer s.Inject("flaky,p=0.2").Release()
				s.Run(args...)
			}
			runFlakily(install(firstStack)...)
			s.expectInstalled(ref.installed, firstStack)
			runFlakily(install(k.update)...)
			s.expectInstalled(ref.updated, k.update)
			runFlakily(uninstall...)
			s.expectUninstalled(ref.bare)
		})
	}
}
