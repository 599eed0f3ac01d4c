cimport cython
from libc.stdint cimport int8_t, int16_t, uint64_t, uint8_t

from dicecourt.core.engine cimport constants, dice
from dicecourt.core.engine.random_source cimport RandomSource
from dicecourt.core.engine.state cimport EngineState, StateCodec
from dicecourt.games.ireland cimport codes
from dicecourt.support cimport bitsets, native

cdef class IrelandState(EngineState):
    cdef readonly Atlas atlas

    # `copy_from` copies everything from `hand` up to `choices` as one piece of memory, so no object may go there.
    cdef readonly uint64_t hand[codes.MAX_PLAYERS]
    cdef readonly uint64_t returned[codes.MAX_PLAYERS]
    cdef readonly uint64_t visited[codes.MAX_PLAYERS]
    cdef readonly int16_t hand_size[codes.MAX_PLAYERS]
    cdef readonly int16_t entry[codes.MAX_PLAYERS]
    cdef readonly int16_t exit[codes.MAX_PLAYERS]
    cdef readonly int16_t token[codes.MAX_PLAYERS]
    cdef readonly int16_t waited[codes.MAX_PLAYERS]
    cdef readonly int16_t keeping[codes.MAX_PLAYERS]
    cdef readonly int16_t usable[codes.MAX_PLAYERS]
    cdef readonly int16_t blocks_due[codes.MAX_PLAYERS]
    cdef readonly int16_t block[codes.MAX_BLOCKS]
    cdef readonly int16_t block_was[codes.MAX_BLOCKS]
    cdef readonly int step, resume, dice_thrown, total, origin, card, lifted, block_count, unseen_count
    cdef readonly int cards_due, throwing, leading, best_throw, starter, owing, card_step, rival, passed_on
    cdef readonly bint returned_card, again
    cdef bint is_blind
    cdef int liftable, picked_up, pile_top, pile_count, kept_count, choice_count, _donors
    cdef uint8_t unseen[codes.MAX_KINDS]
    cdef uint8_t pile[codes.MAX_CARDS]
    cdef uint8_t kept[codes.MAX_CARDS]
    cdef uint8_t keeper[codes.MAX_CARDS]
    cdef uint8_t blocked[codes.MAX_SQUARES]
    cdef int16_t choices[codes.MAX_CHOICES]

    # An inline method cannot be overridden, so it is called directly.
    cdef inline void _forget_turn(self) noexcept
    cdef inline void _begin(self, int step) noexcept
    cpdef int turn_step(self) noexcept
    cpdef bint is_obeying(self) noexcept
    cpdef bint is_dealing(self) noexcept

    @cython.locals(seat=int)
    cdef inline void _set_up(self, int argument) noexcept
    cdef inline void _after_card(self, int step_for_next_seat, int step_after_last_seat) noexcept
    cdef inline void _throw_for_start(self, int total) noexcept
    @cython.locals(seat=int)
    cdef inline void _start_with(self, int starter) noexcept
    @cython.locals(_=int)
    cdef inline void _next_to_set_up(self) noexcept
    cdef inline bint _has_more_to_place(self, int seat) noexcept
    cpdef bint give_way(self, int seat) except -1

    @cython.locals(verb=int, argument=int)
    cpdef int push(self, int code) except -1
    cdef inline int _decline(self) except -1
    @cython.locals(seat=int)
    cdef inline int _move(self, int end) except -1
    cdef inline int _finish_move(self, int end) except -1
    cdef inline void _arrive(self, int seat, int square) noexcept
    cdef inline int _offer_lift(self) except -1
    cdef inline void _pick_up_block(self, int square) noexcept
    cdef inline int _put_down_block(self, int square) except -1
    cdef inline void _draw_if_blue(self) noexcept
    cdef inline void _offer_kept_card(self, int step) noexcept
    @cython.locals(seat=int)
    cdef inline void _next_turn(self) noexcept

    cpdef int obey(self, int card, bint is_due) except -1
    cpdef int next_step(self) except -1
    @cython.locals(awaited=int)
    cdef inline int _go_on(self) except -1
    @cython.locals(awaited=int, verb=int, seat=int, argument=int)
    cdef inline int _make_changes(self, int player) except -1
    @cython.locals(verb=int, seat=int, has_choice=bint)
    cpdef int awaited(self, int player) noexcept
    cpdef int card_verb(self) noexcept
    cpdef bint may_decline_card(self) noexcept
    @cython.locals(places=int)
    cpdef int whom(self, int player) noexcept
    @cython.locals(verb=int, argument=int)
    cdef inline uint64_t _towns_for(self, int seat) noexcept
    @cython.locals(is_passed=bint)
    cdef inline int _answer_card(self, int verb, int argument) except -1
    @cython.locals(square=int, block=int)
    cpdef int change(self, int verb, int player, int seat, int argument) except -1
    @cython.locals(other=int)
    cdef inline void _give(self, int seat, int town) noexcept
    cpdef int set_turns_owed(self, int seat, int turns) except -1
    cpdef void set_again(self) noexcept
    @cython.locals(index=int)
    cpdef forget_pile(self)

    @cython.locals(verb=int, argument=int)
    cpdef bint force(self, int seat, int code) except -1

    cpdef int count_legal(self) except -1
    @cython.locals(block=int, seat=int)
    cdef inline int _list_actions(self) except -1
    @cython.locals(ways=Ways, stops=uint64_t)
    cdef inline int _list_moves(self) except -1
    cdef inline bint _may_wait(self) noexcept
    cdef inline void _list_clears(self) noexcept
    @cython.locals(block=int)
    cdef inline void _list_blocks(self, int verb) noexcept
    @cython.locals(index=int)
    cdef inline void _list_uses(self) noexcept
    @cython.locals(verb=int, event=int, seat=int, towns=uint64_t)
    cdef inline int _list_answers(self) except -1
    @cython.locals(verb=int)
    cpdef int card_event(self) noexcept
    @cython.locals(atlas=Atlas, here=int, steps=int, count=int, is_in_full=bint, moved=int, index=int)
    cdef inline void _list_ways_back(self) except *
    @cython.locals(atlas=Atlas, count=int, index=int, square=int)
    cdef inline void _list_block_squares(self) noexcept
    cpdef bint blocks_go_anywhere(self) noexcept
    @cython.locals(colour=int)
    cdef inline bint _takes_block(self, int square, bint anywhere) noexcept
    @cython.locals(in_deck=int, later_seats=int)
    cdef inline bint _may_be_dealt(self, int size) noexcept
    cdef inline int _list_outcomes(self) except -1
    @cython.locals(argument=int)
    cdef inline int _list_allowed(self, int verb, int arguments) except -1
    cdef inline void _append(self, int code) noexcept
    cdef inline void _insert(self, int code) noexcept
    cpdef int nth_legal(self, int index) except -1
    @cython.locals(index=int)
    cpdef list legal_codes(self)
    @cython.locals(verb=int, argument=int, index=int, is_size=bint, is_square=bint)
    cpdef bint allows(self, int code) except -1
    @cython.locals(verb=int, may_use=bint)
    cpdef bint offers(self, int code) except -1
    cpdef bint is_held(self) except -1
    cpdef bint owes_event(self) except -1

    cdef inline int steps(self) noexcept
    cdef inline uint64_t stops(self, int seat) noexcept
    cdef inline bint passes_blocks(self) noexcept
    cdef inline bint blocks_bar(self) noexcept
    cdef inline bint has_waited(self) noexcept
    cdef inline int _barring(self) noexcept
    cdef inline Ways _ways_of_move(self)
    @cython.locals(end=int, stops=uint64_t, ways=Ways, liftable=int, way=int, entered=int, fits=bint)
    cdef inline int _liftable_blocks(self) except -1
    @cython.locals(ways=Ways, first=int, after=int, seen_stop=uint64_t, towns=uint64_t, way=int, avoided=uint64_t)
    cdef inline uint64_t _towns_surely_passed(self, int end) except? 0xFFFFFFFF
    cdef inline void _note_visits(self, int seat, uint64_t towns) noexcept
    @cython.locals(town=int)
    cpdef set routes_to(self, end, count, uint64_t stops, bint blocks_bar, has_waited)

    @cython.locals(block=int)
    cpdef list blocked_squares(self)
    cpdef void add_block(self, int square) noexcept
    cdef inline void put_block(self, int block, int square) noexcept
    @cython.locals(block=int)
    cdef inline int take_block(self, int square) noexcept

    @cython.locals(count=int)
    cpdef int draw(self, RandomSource source) except -1
    @cython.locals(towns=uint64_t, seat=int)
    cdef inline uint64_t _towns_in_deck(self) noexcept
    @cython.locals(copies=int, seat=int)
    cdef inline int _copies_in_deck(self, int port) noexcept
    @cython.locals(ports=uint64_t, in_deck=int, seat=int, index=int)
    cdef inline int _pick_port(self, RandomSource source) except -1
    cdef inline bint could_be_top(self, int kind) noexcept
    @cython.locals(index=int, kind=int)
    cdef inline int _pick_chance_card(self, RandomSource source) except -1
    cdef inline void _take_top_card(self, int kind, int seat) noexcept
    cdef inline void _keep(self, int kind, int keeper) noexcept
    @cython.locals(card=int)
    cdef inline void _give_up_aside(self, int seat, int kind) noexcept
    @cython.locals(oldest=int)
    cdef inline void _play_kept_card(self, int seat) noexcept
    @cython.locals(index=int)
    cdef inline void _give_up_kept(self, int card) noexcept
    cdef inline void _put_under_pile(self, int kind) noexcept
    @cython.locals(index=int)
    cpdef list known_pile(self)
    @cython.locals(index=int)
    cpdef list kept_by(self, int seat)

    @cython.locals(seat=int)
    cpdef int hide(self) except -1
    @cython.locals(hidden_seats=int, seat=int, card=int, dealt=bint)
    cpdef void redeal(self, RandomSource source) except *
    @cython.locals(towns=uint64_t, other=int, taken=int)
    cdef inline bint _deal_hidden_card(self, RandomSource source, int seat) except -1

    cpdef set_towns(self, int seat, uint64_t hand, int hand_size, uint64_t returned, uint64_t visited)
    cpdef set_ports(self, int seat, int entry, int exit)
    @cython.locals(unfit=uint64_t)
    cdef void assume_hand(self, int seat, uint64_t hand) except *
    cdef void assume_exit(self, int seat, int port) except *
    cdef int _check_assumable(self, int seat) except -1
    cdef int _check_redealable(self) except -1
    cpdef set_token(self, int seat, int square, int waits)
    cpdef set_card_seen(self, int kind, int keeper)
    cpdef set_turn(self, int step, int throw, int card)

    @cython.locals(twin=IrelandState)
    cpdef EngineState clone(self)
    @cython.locals(original=IrelandState, index=int)
    cpdef int copy_from(self, EngineState other) except -1
    @cython.locals(seat=int)
    cdef void transfer(self, StateCodec codec) except *
    @cython.locals(index=int)
    cdef inline int _transfer_chance_cards(self, StateCodec codec) except -1
    @cython.locals(square=int, block=int)
    cdef inline int _transfer_blocks(self, StateCodec codec) except -1

@cython.locals(_=int)
cdef int _pick_town(RandomSource source, uint64_t towns) except -1

@cython.final
cdef class Ways:
    cdef uint64_t* sets
    cdef uint64_t* towns_passed
    cdef int* end
    cdef int* first_way
    cdef int16_t* rows
    cdef uint64_t towns_near
    cdef int origin, words, size
    cdef tuple memory
    cdef void _use_rows_of(self, Atlas atlas) noexcept
    @cython.locals(steps=int, end=int, count=int, step=int, square=int)
    cdef int _add(self, Atlas atlas, int way, tuple walk, int one_short, bint first_step_is_free) except -1
    cdef inline void _put(self, int row, int which, int way) noexcept
    cdef inline uint64_t _word(self, int row, int which, int word) noexcept
    cdef inline int _row_of(self, int square) noexcept
    @cython.locals(cut_off=uint64_t, ended=uint64_t, row=int, block=int)
    cdef inline uint64_t _legal_ways(self, int word, int count, uint64_t stops, int16_t* blocks, int barring) noexcept
    cdef bint is_legal(self, int way, int count, uint64_t stops, int16_t* blocks, int barring) noexcept
    @cython.locals(found=int, previous=int, word=int, ways=uint64_t, end=int)
    cdef int list_ends(self, int count, uint64_t stops, int16_t* blocks, int barring, int16_t* ends, int verb) noexcept
    @cython.locals(way=int)
    cdef bint can_end_on(self, int end, int count, uint64_t stops, int16_t* blocks, int barring) noexcept
    cdef int first_to(self, int end) noexcept
    cdef int after_last_to(self, int end) noexcept
    @cython.locals(entered=int, block=int)
    cdef int blocks_entered(self, int way, int16_t* blocks, int block_count) noexcept

@cython.locals(index=int)
cdef int _add_walks(Atlas atlas, int origin, int square, tuple walk, list walks) except -1

@cython.final
cdef class Atlas:
    cdef readonly object board
    cdef readonly int hand_size, waits, towns, squares, reds, kinds, deck_size
    cdef readonly bint hand_size_stated, blocks_anywhere, free_setup, either_six, has_usual_cards
    cdef readonly uint64_t ports, town_cards, landings
    cdef readonly tuple square_names, card_names
    cdef list _ways
    cdef Py_ssize_t _ways_size
    cdef uint8_t colour[codes.MAX_SQUARES]
    cdef uint8_t degree[codes.MAX_SQUARES]
    cdef uint8_t no_blocks[codes.MAX_SQUARES]
    cdef int16_t neighbours[codes.MAX_SQUARES * codes.MAX_NEIGHBOURS]
    cdef int16_t distances[codes.MAX_SQUARES * codes.MAX_SQUARES]
    cdef int16_t red_squares[codes.MAX_SQUARES]
    cdef int16_t way_rows[codes.WAY_ROWS]
    cdef int16_t queue[codes.MAX_SQUARES]
    cdef uint8_t card_count[codes.MAX_KINDS]
    cdef uint8_t card_fate[codes.MAX_KINDS]
    cdef readonly int16_t first_step[codes.MAX_KINDS]
    cdef int8_t step_verb[codes.MAX_DECK_STEPS]
    cdef int8_t step_whom[codes.MAX_DECK_STEPS]
    cdef int16_t step_argument[codes.MAX_DECK_STEPS]
    cdef int8_t step_is_optional[codes.MAX_DECK_STEPS]
    @cython.locals(index=int)
    cdef int _add_square(self, int square) except -1
    cdef int _add_card(self, int kind, int step) except -1
    @cython.locals(row=int, square=int, reached=int, done=int, index=int, beyond=int)
    cdef void _measure_from(self, int start) noexcept
    cpdef check_players(self, int players)
    cdef int _check_enough(self, str what, int has, int needs, int players) except -1
    cpdef int distance(self, int start, int end) noexcept
    @cython.locals(towns=uint64_t, fewest=int, town=int)
    cdef uint64_t nearest(self, int square, int which) noexcept
    @cython.locals(blocks=int, index=int)
    cdef bint is_next_to(self, int square, uint8_t* blocked) noexcept
    @cython.locals(ways=Ways)
    cdef Ways ways_from(self, int origin, bint first_step_is_free)
    @cython.locals(ways=Ways)
    cdef Ways _new_ways(self, int origin, bint first_step_is_free)
