//go:build linux

package reliability

import (
	"encoding/json"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

// None of these values comes from get_secret, so only the types can know to hide them.
func TestNoValueOrPasswordOfAServiceShows(t *testing.T) {
	e2e.NeedLong(t)
	t.Parallel()
	for name, embedded := range map[string]bool{"on a running sandbox": false, "on the embedded sandbox": true} {
		t.Run(name, func(t *testing.T) {
			w := watching(siteWith(t))
			write := func(value string) {
				w.writeBlueprint(
					node("token", "Secret", "value: "+value), node("sql", "SQLInstance", "database_version: MYSQL_8_4"),
					node("given", "SQLUser", "password: canary-password", "depends_on sql"), node("made", "SQLUser", "", "depends_on sql"),
					node("copy", "Secret", "value: {concat: ['mysql://made:', {get_attribute: [made, password]}, '@db']}"),
					node("check", "StackDriverUpTimeCheckConfig", "uptime_check_config: {timeout: 10s, http_check: {mask_headers: true, headers: {Authorization: canary-header}}}"),
					node("source", "SQLInstance", "database_version: MYSQL_8_4, additional_settings: {on_premises_configuration: {password: canary-source}}"),
					"outputs: {root: {value: {get_attribute: [sql, password]}}, made: {value: {get_attribute: [made, password]}}}\n")
			}
			if write("canary-first"); embedded {
				w.Flags = words("--sandbox")
			}
			w.run(0, everyMode, "plan", "blueprint.yaml")
			if !embedded {
				for _, call := range []string{"instances.insert", "addVersion"} {
					w.killAt("hold-after,n=1,call="+call, installIt...)
					w.lookAtFiles()
				}
			}
			w.run(0, "--json -v", installIt...)
			var generated struct{ Root, Made string }
			e2e.Must(t, json.Unmarshal([]byte(w.Run("outputs", "--show-secrets", "--json").Stdout), &generated))
			if len(generated.Root) < 20 || len(generated.Made) < 20 {
				t.Fatalf("the passwords are %+v", generated)
			}
			write("canary-second")
			w.run(0, everyMode, "plan", "blueprint.yaml")
			w.run(0, "-v", installIt...)
			w.run(0, everyMode, "status")
			w.run(0, everyMode, "outputs")
			w.run(0, "-v", uninstall...)
			w.expectHidden("canary", generated.Root, generated.Made, "mysql://made:"+generated.Made)
		})
	}
}
