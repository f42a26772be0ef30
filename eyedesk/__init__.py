"""Decision support for eye care. Not clinically validated, and not a certified medical device."""

from typing import TYPE_CHECKING

from eyedesk.errors import InputError
from eyedesk.lazy import on_first_use

if TYPE_CHECKING:
    from eyedesk.assessment import Assessment, Assessor, assess, assess_table, interview, read_complaint

__all__ = ["Assessment", "Assessor", "InputError", "assess", "assess_table", "interview", "read_complaint"]


# So that `eyedesk --help` does not wait for NumPy and ONNX Runtime.
__getattr__ = on_first_use(
    __name__,
    Assessment="assessment",
    Assessor="assessment",
    assess="assessment",
    assess_table="assessment",
    read_complaint="assessment",
    interview="assessment",
)
