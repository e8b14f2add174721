package remedy

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/multicluster-gc/mcgc/internal/antrea"
)

func TestPortsPatchKeepsWhereEachPortLeads(t *testing.T) {
	tcp := func(name string, number int32) antrea.Port {
		return antrea.Port{Name: name, Port: number, Protocol: "TCP"}
	}
	web := antrea.ExportedPort{Port: tcp("web", 8080), TargetPort: intstr.FromString("http")}
	admin := antrea.ExportedPort{Port: tcp("admin", 9000), NodePort: 30000}
	for name, c := range map[string]struct {
		own    []antrea.ExportedPort
		wanted antrea.Ports
		patch  string
	}{
		"one port": {
			own:    []antrea.ExportedPort{web},
			wanted: antrea.Ports{tcp("", 80)},
			patch:  `[{"port":80,"protocol":"TCP","targetPort":"http"}]`,
		},
		"another order": {
			own:    []antrea.ExportedPort{web, admin},
			wanted: antrea.Ports{tcp("admin", 90), tcp("http", 8080)},
			patch: `[{"name":"admin","port":90,"protocol":"TCP","targetPort":9000,"nodePort":30000},` +
				`{"name":"http","port":8080,"protocol":"TCP","targetPort":"http"}]`,
		},
		"a port too many":  {[]antrea.ExportedPort{web, admin}, antrea.Ports{tcp("web", 80)}, ""},
		"a port too few":   {[]antrea.ExportedPort{web}, antrea.Ports{tcp("web", 80), tcp("admin", 90)}, ""},
		"another protocol": {[]antrea.ExportedPort{web}, antrea.Ports{{Name: "web", Port: 80, Protocol: "UDP"}}, ""},
	} {
		if patch := portsPatch(c.own, c.wanted); c.patch == "" {
			assert.Empty(t, patch, name)
		} else {
			assert.JSONEq(t, `{"spec":{"ports":`+c.patch+`}}`, patch, name)
		}
	}
}
