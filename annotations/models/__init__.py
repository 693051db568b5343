from annotations.models.ratings import Change as Change
from annotations.models.ratings import Consensus as Consensus
from annotations.models.ratings import Description as Description
from annotations.models.ratings import Rating as Rating
from annotations.models.ratings import Receipt as Receipt
from annotations.models.rounds import Assignment as Assignment
from annotations.models.rounds import Comparison as Comparison
from annotations.models.rounds import Round as Round
