/*  What every compiled program runs on: requests from Python, and the built-ins.

    A program is a module of its own. Each of its procedures takes the scope of one problem,
    scope(Id, Trie, Size, Column…, Memo…), so no rule can see another problem of the batch.
*/
:- module(rolelogic, []).
:- set_prolog_flag(optimise, true).
:- set_prolog_gc_thread(false).
:- set_prolog_flag(table_space, 268435456).  % so that a definition without end is stopped soon

%   Requests. A reply starts with = or, after an error, with ! and the problem's number.

serve(GoalText, Payload, Reply) :-
    set_prolog_flag(optimise, true),
    term_string(Goal, GoalText),
    catch(( call(Goal, Payload, Streams), joined(Streams, Reply) ),
          Error,
          failure(Error, Reply)).

joined(Streams, Reply) :-
    separated(Streams, Parts),
    atomics_to_string([=|Parts], Reply).

separated([], []).
separated([Stream|Streams], [Stream, '\x3\'|Parts]) :- separated(Streams, Parts).

failure(Caught, Reply) :-
    (   Caught = in_problem(Id, Error) -> true ; Id = (-), Error = Caught ),
    format(string(Reply), "!~w ~W", [Id, Error, [max_depth(12), quoted(true)]]).

%   Each cell is followed by a separator: the lists that are passed here end with ''.
stream(Cells, Stream) :- atomic_list_concat(Cells, '\x1\', Stream).

%   One term at a time, so that the stacks stay small enough for the processor's cache.
term_of(Text, Term) :-
    setup_call_cleanup(open_string(Text, In), next_term(In, Term), close(In)).

next_term(In, Term) :-
    repeat,
    read_term(In, Read, []),
    (   Read == end_of_file -> !, fail ; Term = Read ).

load(Module, Text, []) :-
    set_module(Module:base(rolelogic)),
    forall(term_of(Text, Term), add(Module, Term)).

add(Module, Term) :-
    (   Term = (:- Directive) -> Module:Directive
    ;   Term = (Head :- Body) -> lifted(Body, Head, Module, Lifted), assertz(Module:(Head :- Lifted))
    ;   assertz(Module:Term) ).

%   The goal of a findall becomes a procedure, or Prolog would compile it anew at every call.
%   Around is the rest of the clause, whose variables the procedure takes.
lifted((A, B), Around, Module, (C, D)) :- !, both_lifted(A, B, Around, Module, C, D).
lifted((A ; B), Around, Module, (C ; D)) :- !, both_lifted(A, B, Around, Module, C, D).
lifted((A -> B), Around, Module, (C -> D)) :- !, both_lifted(A, B, Around, Module, C, D).
lifted(\+ A, Around, Module, \+ B) :- !, lifted(A, Around, Module, B).
lifted(findall(Each, Goal, All), Around, Module, findall(Each, Head, All)) :-
    is_control(Goal), !,
    term_variables(Goal, Inside),
    term_variables(Around-Each, Outside),
    shared(Inside, Outside, Shared),
    flag(lifted, Number, Number + 1),
    atom_concat('findall ', Number, Name),
    Head =.. [Name|Shared],
    add(Module, (Head :- Goal)).
lifted(Goal, _, _, Goal).

both_lifted(A, B, Around, Module, C, D) :-
    lifted(A, Around-B, Module, C),
    lifted(B, Around-A, Module, D).

is_control((_, _)).
is_control((_ ; _)).
is_control((_ -> _)).
is_control(\+ _).

shared([], _, []).
shared([X|Xs], Ys, Shared) :-
    (   member_of(Y, Ys), X == Y -> Shared = [X|Rest] ; Shared = Rest ),
    shared(Xs, Ys, Rest).

unload(Module, _, []) :-
    forall(( current_predicate(Module:Name/Arity), functor(Head, Name, Arity),
             \+ predicate_property(Module:Head, imported_from(_)),
             predicate_property(Module:Head, dynamic) ),
           retractall(Module:Head)).

%   Ground each problem(Scope, Facts) of the text, and keep it until `forget`.
ground(Module, Room, Text, Streams) :-
    nb_setval(room, Room),
    findall(Stream,
            ( term_of(Text, problem(Scope, Facts)),
              assert_all([problem(Id, Scope)|Facts], Module, Scope, Id),
              in_scope(Module, Scope, Module:ground(Scope, Lists)),
              member_of(Cells, Lists),
              stream(Cells, Stream) ),
            Streams).

%   The candidates of a request share its room, if it has one: see runaways.py.
room(Room) :- nb_current(room, Room), integer(Room).

take_room(Sites, Atoms, Cost) :-
    room(Room), !,
    length(Sites, S), length(Atoms, A),
    Left is Room - (12 * S + A) * Cost,
    (   Left < 0 -> throw(no_room) ; nb_setval(room, Left) ).
take_room(_, _, _).

%   A long problem is stopped before all its candidates are found. Many are proposed twice.
proposed(Tally, Cost) :-
    arg(1, Tally, Old), New is Old + Cost, nb_setarg(1, Tally, New),
    (   room(Room), New > 2 * Room -> throw(no_room) ; true ).

assert_all(Clauses, Module, Scope, Id) :-
    arg(1, Scope, Id),
    \+ ( member_of(Clause, Clauses), \+ assertz(Module:Clause) ).

forget(Module, _, []) :-
    forall(Module:kept(Head), retractall(Module:Head)).

%   What `ground` kept, as text that `load` takes in another process.
save(Module, _, [Text]) :-
    with_output_to(string(Text),
                   forall(( Module:kept(Head), Module:Head ), format("~k.~n", [Head]))).

%   For each world(Id, Atoms), the groundings that the searches find, with their gates.
search(Module, Searches, Text, [Stream, GateText]) :-
    findall([Id, Search|Values]-Gate,
            ( term_of(Text, world(Id, Atoms)),
              once(Module:problem(Id, Scope)),
              assert_all(Atoms, Module, Scope, Id),
              in_scope(Module, Scope, found(Module, Scope, Searches, Found)),
              member_of(found(Search, Values, Gate), Found) ),
            Pairs),
    cells_and_gates(Pairs, Cells, Gates),
    stream(Cells, Stream),
    format(string(GateText), "~w", [Gates]).

found(Module, Scope, Searches, Found) :-
    findall(Search-Values,
            ( member_of(Search, Searches), Module:search(Search, Scope, Values) ),
            Repeated),
    sort(Repeated, Groundings),
    findall(found(Search, Values, Gate),
            ( member_of(Search-Values, Groundings), Module:gate(Search, Scope, Values, Gate) ),
            Found).

cells_and_gates([], [''], []).
cells_and_gates([Row-Gate|Pairs], Cells, [Gate|Gates]) :-
    prepend(Row, Rest, Cells),
    cells_and_gates(Pairs, Rest, Gates).

in_scope(Module, Scope, Goal) :-
    trie_new(Trie),
    arg(2, Scope, Trie),
    b_setval(scope, Scope),
    (   catch(within_limits(Module, Scope, Goal), Error, true) -> true ; Error = failed ),
    trie_destroy(Trie),
    Module:clear_up,
    (   var(Error) -> true ; arg(1, Scope, Id), throw(in_problem(Id, Error)) ).

%   See runaways.py.
within_limits(Module, Scope, Goal) :-
    ( Goal = found(_, _, _, _) -> Job = search ; Job = ground ),
    Module:limits(Job, Least, Steps, PerPair),
    arg(3, Scope, Size),
    Bytes is Least * (1 + Size // 1000),  % for the memos of a very long sentence
    (   current_prolog_flag(stack_limit, Bytes) -> true ; set_prolog_flag(stack_limit, Bytes) ),
    (   Job = ground, Size >= 300, room(_)  % where the problem is to blame, and not a rule
    ->  Limit is Steps + PerPair * min(Size, 600) ** 2, Exceeded = no_room
    ;   Limit is Steps + PerPair * Size * Size, Exceeded = too_many_steps(Limit) ),
    call_with_inference_limit(Goal, Limit, Result), !,
    (   Result == inference_limit_exceeded -> throw(Exceeded) ; true ).

short_enough(Scope, Text) :-
    atom_length(Text, Length),
    (   Length > 10000, arg(3, Scope, Size), Length > 100 * Size -> throw(resource_error(text)) ; true ).

count_steps(_, Places, _, []) :-
    findall(0, between(0, Places, _), Zeros),
    Counts =.. [counts|Zeros],
    nb_setval(steps, Counts).

step(Place) :-
    nb_getval(steps, Counts), arg(Place, Counts, Old), New is Old + 1, nb_setarg(Place, Counts, New).

steps(_, _, [Stream]) :- nb_getval(steps, Counts), Counts =.. [_|Cells], stream(Cells, Stream).

%   The keys at which a column has this value, in order, by the column's inverse.
key_with(Scope, Slot, InverseSlot, Value, Key) :-
    arg(InverseSlot, Scope, Known),
    (   nonvar(Known) -> Inverse = Known
    ;   arg(Slot, Scope, Column), invert(Column, Inverse), nb_setarg(InverseSlot, Scope, Inverse) ),
    arg(Value, Inverse, Keys),
    nonvar(Keys),
    Keys = [First|Others],
    member_of(Others, Key, First).

invert(Column, Inverse) :-
    Column =.. [_|Values],
    sort(0, @>=, Values, Descending),
    (   member_of(Size, Descending), integer(Size) -> true ; Size = 1 ),
    functor(Inverse, i, Size),
    functor(Column, _, Last),
    invert(Last, Column, Inverse).

invert(0, _, _) :- !.
invert(Key, Column, Inverse) :-
    arg(Key, Column, Value),
    (   Value == [] -> true
    ;   arg(Value, Inverse, Later),
        ( var(Later) -> setarg(Value, Inverse, [Key]) ; setarg(Value, Inverse, [Key|Later]) ) ),
    Before is Key - 1,
    invert(Before, Column, Inverse).

%   See memos.py. The rows of a memo with two keys are capped, so that memory is not quadratic.
new_memo(Place, Outer, Kind, Scope, Memo) :-
    arg(3, Scope, Size),
    (   Kind == row, Size > 2000 -> functor(Memo, m, 2000) ; functor(Memo, m, Size) ),
    nb_linkarg(Place, Outer, Memo).

%   Candidates. An atom is Site-Last, where the site is k(…) of all its arguments but the last.

sites([], []).
sites([Site-Last|Atoms], [Site-[Last|Others]|Sites]) :-
    same_site(Atoms, Site, Others, Rest),
    sites(Rest, Sites).

same_site([Other-Last|Atoms], Site, [Last|Others], Rest) :-
    Other == Site, !,
    same_site(Atoms, Site, Others, Rest).
same_site(Rest, _, [], Rest).

%   Lists, without the libraries that would have to be loaded at each start.

member_of(X, [Y|Ys]) :- member_of(Ys, X, Y).
member_of(_, X, X).
member_of([Y|Ys], X, _) :- member_of(Ys, X, Y).

prepend([], Tail, Tail).
prepend([X|Xs], Tail, [X|Rest]) :- prepend(Xs, Tail, Rest).

%   The second halves of the distinct pairs, in order and joined into the cells of a stream.
distinct_cells(Pairs, Cells) :- sort(Pairs, Sorted), pair_cells(Sorted, Cells).

pair_cells([], ['']).
pair_cells([_-Row|Pairs], Cells) :- prepend(Row, Rest, Cells), pair_cells(Pairs, Rest).

distinct_values(Pairs, Values) :- sort(Pairs, Sorted), pair_values(Sorted, Values).

pair_values([], []).
pair_values([_-Value|Pairs], [Value|Values]) :- pair_values(Pairs, Values).

%   Arithmetic. It has no value where it is undefined, and 1.0 is 1.

evaluate(Expression, Value) :-
    catch(Raw is Expression, error(Error, _), ( undefined(Error), fail )),
    (   float(Raw), Raw =:= truncate(Raw) -> Value is truncate(Raw) ; Value = Raw ).

undefined(Error) :-
    (   ( Error = evaluation_error(_) ; Error = type_error(_, _) ) -> true ; throw(error(Error, _)) ).

%   The built-ins of engine/language/builtins.py. A result is always unbound at the call.

builtin_lowercase(Text, Lower) :- downcase_atom(Text, Lower).
builtin_length(Text, Length) :- atom_length(Text, Length).
builtin_prefix(Text, N, Prefix) :- integer(N), N >= 0, sub_atom(Text, 0, N, _, Prefix).
builtin_suffix(Text, N, Suffix) :- integer(N), N >= 0, sub_atom(Text, _, N, 0, Suffix).
builtin_starts_with(Text, Start) :- sub_atom(Text, 0, _, _, Start), !.
builtin_ends_with(Text, End) :- sub_atom(Text, _, _, 0, End), !.
builtin_has_substring(Text, Part) :- sub_atom(Text, _, _, _, Part), !.
builtin_find(Text, Part, Offset) :- sub_atom(Text, Offset, _, _, Part), !.
builtin_after_prefix(Text, Start, Rest) :- atom_concat(Start, Rest, Text).
builtin_before_suffix(Text, End, Rest) :- atom_concat(Rest, End, Text).
builtin_split(Text, Separator, Part) :-
    Separator \== '', atomic_list_concat(Parts, Separator, Text), member_of(Part, Parts).
builtin_to_number(Text, Number) :-
    builtin_matches(Text, '\\A-?[0-9]+(\\.[0-9]+)?([eE][-+]?[0-9]+)?\\Z'),
    catch(atom_number(Text, Raw), _, fail),
    evaluate(Raw, Number).
builtin_abs(X, Y) :- Y is abs(X).
builtin_floor(X, Y) :- Y is floor(X).
builtin_log2(X, Y) :-
    X > 0, Log is log(X) / log(2), Whole is round(Log),
    (   2.0 ** min(Whole, 1023) =:= X -> Y = Whole ; Y = Log ).
builtin_min(X, Y, Z) :- Z is min(X, Y).
builtin_max(X, Y, Z) :- Z is max(X, Y).
builtin_between(Low, High, N) :- L is ceiling(Low), H is floor(High), between(L, H, N).

%   Python's `re` decides, so that a pattern means the same with every build of Prolog.
builtin_matches(Text, Pattern) :-
    match_memo(Trie),
    (   trie_lookup(Trie, Pattern-Text, Known) -> true
    ;   ( python_search(Text, Pattern) -> Known = true ; Known = false ),
        trie_insert(Trie, Pattern-Text, Known),
        (   trie_property(Trie, value_count(Count)), Count > 2000
        ->  nb_delete(matches), trie_destroy(Trie)
        ;   true
        )
    ),
    Known == true.

match_memo(Trie) :- nb_current(matches, Trie), Trie \== [], !.
match_memo(Trie) :- trie_new(Trie), nb_setval(matches, Trie).
