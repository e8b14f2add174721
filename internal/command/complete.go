package command

import (
	"context"
	"time"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/command/config"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/pkg/kube"
)

// completionTimeout is how long a press of Tab may take.
const completionTimeout = 3 * time.Second

// Names returns what one cluster knows of a kind of import, for a shell to offer. A shell has no place for an error.
func Names(ctx context.Context, role config.Role, kind antrea.Kind) []string {
	cluster, err := connect(ctx, kube.ReadOnly(), role)
	if err != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, completionTimeout)
	defer cancel()
	return survey.Names(ctx, cluster, role.Namespace, kind)
}
