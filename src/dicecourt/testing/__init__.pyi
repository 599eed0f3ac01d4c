from .bots import check_bot as check_bot
from .games import check_game as check_game
