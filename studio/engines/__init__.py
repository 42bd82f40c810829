"""The engines. Each file imports its model only when it generates, so that listing them is instant."""

from models.styles import STYLES
from studio.engines import cvae, flow, lstm_mdn

ENGINES = {
    "flow": flow.ENGINE,
    "cvae": cvae.ENGINE,
    "lstm-mdn": lstm_mdn.ENGINE,
}
DEFAULT_ENGINE = "flow"

__all__ = ["DEFAULT_ENGINE", "ENGINES", "STYLES"]
