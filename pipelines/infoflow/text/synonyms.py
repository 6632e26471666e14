"""Words that a reporter swaps for a company's own. Each line's words count as its first."""

_GROUPS = """
acquire acquires acquired acquiring acquisition acquisitions buy buys buying bought purchase purchases takeover buyout
sell sells selling sold sale divest divests divested divestment disposal offload
halt halts halted pause paused pauses freeze freezes frozen froze
suspend suspends suspended suspending suspension
resume resumes resumed reinstated reinstatement lifted restart restarts recommence
withdraw withdraws withdrew withdrawn withdrawing withdrawal pulls pulled scraps scrapped
raise raises raised raising raisings placement fundraising
funding funds fund finance financing money
output production produce produces produced producing mined
profit profits npat earnings earned earns income
revenue revenues sales turnover
guidance forecast forecasts outlook guided projects projected
expect expects expected expecting anticipate anticipates anticipated
dividend dividends payout distribution distributions
increase increases increased increasing rose rise rises risen rising grew grow grows growth climbed jumped higher
decrease decreases decreased fell fall falls fallen decline declined declines dropped slipped lower shrank
reduce reduces reduced reduction cut cuts trimmed trims lowered lowers
reaffirm reaffirms reaffirmed reiterate reiterates reiterated affirms maintains maintained unchanged
agreement agreements agreed agrees deal deals pact
contract contracts order orders
loan loans lend lends lent borrow borrowed borrowings debt facility
resign resigns resigned resignation quit quits retire retires retirement departure
appoint appoints appointed appointment names named hires hired
begin begins began begun start starts started commence commences commenced commencement launch launches launched
complete completes completed completion finish finishes finished concluded
approve approves approved approval cleared clears clearance
trial trials study studies
buyback buybacks repurchase repurchases repurchased
impairment impairments writedown writedowns writeoff
delay delays delayed postpone postponed deferred extended extension
query queries questions enquiry
shareholder shareholders holders securityholders unitholders stockholders
entitlement entitlements rights
inflow inflows cashflows cashflow
employees staff workers workforce jobs
customer customers client clients
plant plants factory factories refinery mill
cost costs expenses expenditure expenditures spending spend spent capex
"""

SYNONYMS = {word: group.split()[0] for group in _GROUPS.strip().splitlines() for word in group.split()}
