from .api.control import explain as explain
from .api.control import prime as prime
from .api.control import train as train
from .api.data import Fitted as Fitted
from .api.data import fit as fit
from .api.models import attractors as attractors
from .api.models import count_fixed_points as count_fixed_points
from .api.models import fixed_points as fixed_points
from .api.models import load as load
from .api.models import save as save
from .api.patients import personalise as personalise
from .api.screens import screen as screen
from .api.screens import simulate as simulate
from .control.evaluation import evaluate as evaluate
from .control.problem import ControlProblem as ControlProblem
from .control.solution import solve as solve
from .control.storage import load_policy as load_policy
from .control.storage import save_policy as save_policy
from .errors import InputError as InputError
from .errors import TooLargeError as TooLargeError
from .network.model import Network as Network

__version__: str
