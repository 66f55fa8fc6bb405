export class Loan { isLate() { return true; } }

@Component({ selector: 'app-loan', templateUrl: './loan.component.html' })
export class LoanComponent {
  loan: Loan = new Loan();
  holds = [];
  hold = 1;
  renew() {}
}

@Component({
  selector: 'app-badge',
  template: `<i (click)="dismiss()"></i>`, // @edge calls ::BadgeComponent.dismiss
})
export class BadgeComponent {
  dismiss() {}
}

@Pipe({ name: 'days' })
export class DaysPipe {
  transform(count: number) { return count; }
}
